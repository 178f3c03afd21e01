'use strict';
// The address holds all the state. Names from profiles only ever go into textContent.

const $ = id => document.getElementById(id);
const state = () => new URLSearchParams(location.search);
const get = name => state().get(name) || '';
const TITLES = new Map(Object.entries({
  cpu: 'CPU', wall: 'Wall', alloc_space: 'Allocation', delay: 'Locks', inuse_space: 'Live heap', promoted_space: 'Promotion',
  threads: 'Threads', alloc_objects: 'Objects', contentions: 'Waits', inuse_objects: 'Live objects',
}));
const UNITS = new Map([['bytes', [1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB']]], ['nanoseconds', [1000, ['ns', 'us', 'ms', 's']]]]);
const BLUE = '#3b82f6', AMBER = '#f59e0b', GREY = '#9ca3af';
const charts = new Map();
let retry, renderings = 0;

function format(value, unit) {
  if (value == null) return '';
  const [step, names] = UNITS.get(unit) || [1000, ['', 'k', 'M', 'G']];
  let scale = 0;
  for (; Math.abs(value) >= step && scale < names.length - 1; scale++) value /= step;
  return `${+value.toFixed(1)} ${names[scale]}`.trim();
}

const element = (tag, text, properties) => Object.assign(document.createElement(tag), {textContent: text}, properties);

function address(changes) {
  const next = state();
  Object.entries(changes).forEach(([name, value]) => value ? next.set(name, value) : next.delete(name));
  return '?' + next;
}

function go(changes) {
  history.pushState(null, '', address({zoom: '', ...changes}));
  render();
}

async function ask(path) {
  const reply = await fetch(path + location.search);
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}

function chart(id, height, times, lines, unit, options) {
  charts.get(id)?.destroy();
  const axis = {stroke: GREY, grid: {stroke: '#9ca3af22'}, ticks: {show: false}};
  charts.set(id, new uPlot({
    width: $(id).clientWidth, height,
    scales: {y: {range: (plot, low, high) => [0, high * 1.05 || 1]}},
    axes: [{...axis, size: 30, values: (plot, ticks) => ticks.map(tick => new Date(tick * 1000).toLocaleTimeString([], {hour12: false})), space: 90},
      {...axis, size: 76, values: (plot, ticks) => ticks.map(tick => format(tick, unit))}],
    series: [{}, ...lines.map(([label, colour]) => ({label, stroke: colour, fill: colour + '22', width: 2, spanGaps: true, value: (plot, value) => format(value, unit)}))],
    ...options,
  }, [times, ...lines.map(line => line[2])], $(id)));
}

function choose(id, values) {
  const all = new Set([...values, get(id)].filter(Boolean));
  $(id).replaceChildren(element('option', 'all', {value: ''}), ...[...all].map(value => element('option', value, {value})));
  $(id).value = get(id);
}

function showTabs(types, current) {
  $('tabs').replaceChildren(...[...types, ''].map(type => {
    const changes = type ? {type, view: ''} : {view: 'memory'};
    const tab = element('a', type ? TITLES.get(type) || type : 'Memory', {href: address({zoom: '', ...changes})});
    tab.onclick = event => { event.preventDefault(); go(changes); };
    if (type === current) tab.ariaCurrent = 'page';
    return tab;
  }));
}

function shade(plot, range, colour) {
  if (!range) return;
  const [from, to] = range.split('-').map(millis => plot.valToPos(millis / 1000, 'x', true));
  plot.ctx.fillStyle = colour + '44';
  plot.ctx.fillRect(from, plot.bbox.top, to - from, plot.bbox.height);
}

function showTimeline([times, values], unit) {
  chart('timeline', 110, times, [['', BLUE, values]], unit, {
    legend: {show: false}, cursor: {y: false, drag: {setScale: false}},
    hooks: {
      draw: [plot => { shade(plot, get('base'), AMBER); shade(plot, get('range'), BLUE); }],
      setSelect: [plot => {
        const {left, width} = plot.select;
        if (width > 3) go({range: [left, left + width].map(x => Math.round(plot.posToVal(x, 'x') * 1000)).join('-')});
      }],
    },
  });
  $('compare').disabled = !get('range');
  $('clear').disabled = !get('range') && !get('base');
  $('hint').textContent = get('base') ? 'Red has gained share against the amber range, and blue has lost' : 'Drag over the timeline to pick a range';
}

function showMethods({methods, changes, total, unit, snapshots}) {
  const percent = share => share.toFixed(1) + '%';
  const rows = changes.length
    ? changes.map(({name, before, after}) => [name, after, percent(before), percent(after), (after > before ? '+' : '') + (after - before).toFixed(1)])
    : methods.map(method => [method.name, 100 * method.self / total, format(method.self / snapshots, unit), percent(100 * method.self / total), percent(100 * method.total / total)]);
  $('headings').replaceChildren(element('tr'));
  $('headings').firstChild.append(...(changes.length ? ['Method', 'Baseline', 'Now', 'Points'] : ['Hottest methods', 'Self', 'Share', 'Total']).map(text => element('th', text)));
  $('methods').replaceChildren(...rows.map(([name, share, ...cells]) => {
    const row = element('tr', '', {title: name, onclick: () => search(name)});
    row.style.setProperty('--share', share + '%');
    row.append(...[name.replace(/^([a-z]\w*\.)+(?=[A-Z])/, ''), ...cells].map(text => element('td', text)));
    return row;
  }));
}

function search(text) {
  history.replaceState(null, '', address({search: text}));
  $('search').value = text;
  const matched = $('flame').contentWindow.show?.(text, get('zoom'));
  $('matched').textContent = matched ? 'Matches ' + matched : 'Click a frame to zoom';
}

function showProfile({choices, timeline, summary}) {
  Object.entries(choices).forEach(([id, values]) => choose(id, values));
  $('trace').value = get('trace');
  $('total').textContent = summary.total ? `${format(summary.total / summary.snapshots, summary.unit)} ${summary.snapshots > 1 ? 'on average for one JVM' : 'in all'}` : 'No samples match';
  showTimeline(timeline, summary.unit);
  showMethods(summary);
  $('flame').hidden = !summary.total;
  if (summary.total) $('flame').contentWindow.location.replace('flame' + location.search);
}

function showMemory({instance, findings, times = [], live = [], used = [], allocated = [], promoted = [], paused = []}) {
  $('instance').textContent = findings.length ? 'What the heap of ' + instance + ' shows' : 'No GC figures have arrived yet';
  $('findings').replaceChildren(...findings.map(finding => element('li', finding)));
  chart('heap', 240, times, [['Heap used', GREY, used], ['Live set', BLUE, live]], 'bytes');
  chart('flow', 200, times, [['Allocated', BLUE, allocated], ['Promoted', AMBER, promoted]], 'bytes');
  chart('pauses', 200, times, [['Paused', AMBER, paused.map(seconds => seconds == null ? null : seconds * 1e9)]], 'nanoseconds');
}

async function render() {
  clearTimeout(retry);
  const rendering = ++renderings;
  try {
    const [profile, memory] = await Promise.all([ask('api/profile'), get('view') === 'memory' && ask('api/memory')]);
    if (rendering !== renderings) return;
    const view = !profile.services.length ? 'empty' : memory ? 'memory' : 'profile';
    ['empty', 'profile', 'memory', 'problem'].forEach(id => $(id).hidden = id !== view);
    choose('service', profile.services);
    if (view === 'empty') {
      retry = setTimeout(render, 1000);
      return;
    }
    showTabs(profile.types, memory ? '' : profile.summary.type);
    if (memory) showMemory(memory); else showProfile(profile);
  } catch (problem) {
    Object.assign($('problem'), {hidden: false, textContent: 'The viewer did not answer: ' + problem.message});
  }
}

window.zoomed = zoom => history.replaceState(null, '', address({zoom}));
$('flag').textContent = 'java -javaagent:pilotlight-agent.jar' + (location.port === '4318' ? '' : ` -Dotel.exporter.otlp.endpoint=${location.origin}`) + ' -jar app.jar';
['service', 'endpoint', 'pool', 'label', 'trace'].forEach(id => $(id).onchange = () => go({[id]: $(id).value}));
$('search').oninput = () => search($('search').value);
$('flame').onload = () => search(get('search'));
$('compare').onclick = () => go({base: get('range'), range: ''});
$('clear').onclick = () => go({base: '', range: ''});
$('refresh').onclick = onpopstate = render;
onresize = () => { clearTimeout(retry); retry = setTimeout(render, 200); };
render();
