create table orders (id bigint primary key, customer int, product varchar(32), cents int);
create index on orders (customer);
insert into orders select x, mod(x, 100), 'product-' || mod(x * 7, 37), mod(x * 31, 5000) from system_range(1, 20000);
