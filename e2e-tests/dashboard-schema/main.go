// Checks dashboards against Grafana's own schema, by way of its Foundation SDK.
package main

import (
	"fmt"
	"os"

	"github.com/grafana/grafana-foundation-sdk/go/cog/plugins"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
)

func check(path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var parsed dashboard.Dashboard
	// On success the SDK returns an empty list of errors, which is not nil.
	if err := parsed.UnmarshalJSONStrict(content); err != nil && err.Error() != "" {
		return err
	}
	return parsed.Validate()
}

func main() {
	plugins.RegisterDefaultPlugins()
	for _, path := range os.Args[1:] {
		if err := check(path); err != nil {
			fmt.Println(path, err)
			os.Exit(1)
		}
		fmt.Println(path, "is valid")
	}
}
