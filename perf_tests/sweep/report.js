// Draws report.html from `data`, and its plots with Chart.js if the page has that.
'use strict';

const {sweep, winners} = data;
const {limits, settings} = sweep;
const canPlot = typeof Chart !== 'undefined';
const colours = {best: '#0b62c4', default: '#58b0f0', Kokkos: '#d9622b', limit: '#535e6e'};
const vendorColours = ['#2e9160', '#9467bd'];
const element = (id) => document.getElementById(id);
const distinct = (values) => [...new Set(values)];
const fastest = (points) => Math.min(...points.map((point) => point.median_us));
const titled = (text) => ({title: {display: true, text}});
const sizeName = (size) => Number.isInteger(Math.log2(size)) ? `2^${Math.log2(size)}` : `${size}`;

function plot(id, configuration) {
  Chart.getChart(id)?.destroy();
  Object.assign(configuration.options, {animation: false, maintainAspectRatio: false});
  new Chart(id, configuration);
}

function plotAgainstSize(id, cases, yAxis, value, limit) {
  const line = (label, colour, pointOf) => ({
    label,
    borderColor: colour,
    backgroundColor: colour,
    borderWidth: 2,
    data: cases.map((c) => ({x: Math.log2(c.size), y: value(c, pointOf(c).median_us)})),
  });
  const named = (name) => (c) => c.points.find((point) => point.name === name);
  const baselines = cases[0].points.map((point) => point.name).filter((name) => !name.endsWith('tuned')).slice(1);
  const datasets = [
    ...(sweep.takes_hints ? [line('ReduceX, best', colours.best, (c) => c.points[c.winner])] : []),
    line('ReduceX, default', colours.default, named('default')),
    ...baselines.map((name, i) => line(name, colours[name] ?? vendorColours[i - 1], named(name))),
  ];
  if (limit.value > 0) {
    datasets.push({
      label: limit.name,
      borderColor: colours.limit,
      borderDash: [5, 4],
      borderWidth: 1,
      pointRadius: 0,
      data: cases.map((c) => ({x: Math.log2(c.size), y: limit.value})),
    });
  }
  const x = {type: 'linear', ticks: {stepSize: 2, callback: (power) => `2^${power}`}, ...titled('Indices')};
  const legend = {labels: {boxWidth: 18, boxHeight: 0}};
  plot(id, {type: 'line', data: {datasets}, options: {scales: {x, y: yAxis}, plugins: {legend}}});
}

// A stack of unit bars for each occupancy, coloured by time.
function plotHeatMap(chosen) {
  const usual = chosen.points[0];
  const winner = chosen.points[chosen.winner];
  const tuned = chosen.points.filter((point) => point.hints);
  const others = ['finish', 'fence', 'result_memory', 'wait'];
  const slice = tuned.filter((point) => others.every((key) => point.launch[key] === winner.launch[key]));
  const points = slice.length > 0 ? slice : tuned;
  const cells = settings.block_size.map((block) => settings.occupancy.map((occupancy) =>
    points.filter((point) => point.hints.block_size === block && point.hints.occupancy === occupancy)));
  const sameGrid = (cell, point) => cell.some(({launch}) =>
    launch.grid === point.launch.grid && launch.block_size === point.launch.block_size);
  // Only noise tells the level cells from the winner, so they get one colour, and none is the best.
  const level = winners[sweep.cases.indexOf(chosen)].level.map((i) => chosen.points[i]);
  const isLevel = (cell) => cell.some((point) => level.includes(point));
  const isTie = cells.flat().some((cell) => isLevel(cell) && !sameGrid(cell, winner));
  const marks = (cell) => [
    ...(sameGrid(cell, usual) ? ['default'] : []),
    ...(isLevel(cell) ? [isTie ? 'level' : 'best'] : []),
  ];
  const slowness = (cell) => isLevel(cell) ? 0 : Math.min(1, (fastest(cell) / fastest(points) - 1) / 0.3);
  const captions = {
    id: 'captions',
    afterDatasetsDraw(chart) {
      Object.assign(chart.ctx, {textAlign: 'center', fillStyle: '#10151c', font: '13px system-ui'});
      cells.forEach((row, i) => row.forEach((cell, j) => {
        const {x, y} = chart.getDatasetMeta(i).data[j].getCenterPoint();
        chart.ctx.fillText(cell.length > 0 ? fastest(cell).toFixed(1) : 'none', x, y);
        chart.ctx.fillText(marks(cell).join(', '), x, y + 16);
      }));
    },
  };
  element('heat-note').textContent = `Microseconds${slice.length > 0 ? `, finish ${winner.launch.finish}` : ''}. ` +
      `Darker is faster. ${isTie ? 'Cells marked "level" are within noise of the winner. ' : ''}` +
      `Default: ${usual.launch.grid} blocks of ${usual.launch.block_size}.`;
  const datasets = cells.map((row) => ({
    data: row.map(() => 1),
    backgroundColor: row.map((cell) =>
      cell.length > 0 ? `hsl(208 80% ${64 + 33 * slowness(cell)}%)` : '#eee'),
    borderColor: row.map((cell) => marks(cell).length > 0 ? '#10151c' : '#fff'),
    borderWidth: row.map((cell) => marks(cell).includes('best') ? 3 : 1),
    borderSkipped: false,
    barPercentage: 1,
    categoryPercentage: 1,
  }));
  const ticks = {stepSize: 0.5, autoSkip: false, callback: (y) => settings.block_size[y - 0.5] ?? ''};
  const scales = {
    x: {stacked: true, grid: {display: false}, ...titled('Occupancy')},
    y: {stacked: true, grid: {display: false}, max: cells.length, ticks, ...titled('Block size')},
  };
  plot('heat', {
    type: 'bar',
    data: {labels: settings.occupancy, datasets},
    options: {scales, plugins: {legend: {display: false}, tooltip: {enabled: false}}},
    plugins: [captions],
  });
}

function plotFinishes(chosen) {
  const launches = chosen.points.filter((point) => point.hints);
  const finishes = distinct(launches.map((point) => point.launch.finish));
  const shades = [colours.best, colours.default, '#2e9160', '#8fd1ac', '#9467bd', '#c9b3dd'];
  const way = ({launch}) => `Fence::${launch.fence}, Wait::${launch.wait}`;
  const datasets = distinct(launches.map(way)).map((label, i) => ({
    label,
    backgroundColor: shades[i],
    data: finishes.map((finish) => {
      const points = launches.filter((point) => point.launch.finish === finish && way(point) === label);
      return points.length > 0 ? fastest(points) : null;
    }),
  }));
  plot('finishes', {
    type: 'bar',
    data: {labels: finishes, datasets},
    options: {scales: {y: titled('Microseconds')}, plugins: {legend: {labels: {boxWidth: 12}}}},
  });
}

function draw() {
  if (!canPlot) return;
  const cases = sweep.cases.filter((c) => c.kernel === element('kernel').value && c.type === element('type').value);
  if (cases.length === 0) return;  // An unfinished sweep lacks some.
  const chosen = cases.find((c) => sizeName(c.size) === element('size').value) ?? cases.at(-1);
  element('size').value = sizeName(chosen.size);
  plotAgainstSize('bandwidth', cases, {beginAtZero: true, ...titled('GB/s')},
      (c, time) => c.bytes / time / 1000, {name: 'Read bandwidth', value: limits.read_gb_per_s});
  plotAgainstSize('latency', cases, {type: 'logarithmic', min: 0.8 * limits.empty_launch_us || undefined, ...titled('Microseconds')},
      (c, time) => time, {name: 'Empty launch', value: limits.empty_launch_us});
  if (sweep.takes_hints) {
    plotHeatMap(chosen);
    plotFinishes(chosen);
  }
  [...element('rows').rows].forEach((row, i) => row.classList.toggle('chosen', sweep.cases[i] === chosen));
}

const {machine} = sweep;
element('machine').textContent = `${machine.device}, Kokkos ${machine.kokkos_version} on ${machine.space}` +
    (sweep.takes_hints ? `, driver ${machine.driver}. Empty launch: ${limits.empty_launch_us.toFixed(1)} µs` : '') +
    `. Read bandwidth: ${limits.read_gb_per_s.toFixed(0)} GB/s.`;
element('configuration').textContent = sweep.kokkos_configuration;
element('no-hints').hidden = sweep.takes_hints;
element('hint-plots').style.display = sweep.takes_hints ? '' : 'none';
if (!canPlot) {
  for (const part of document.querySelectorAll('.choices, .plots, #click')) part.style.display = 'none';
}

const axes = ['kernel', 'type', 'size'];
for (const axis of axes) {
  for (const value of distinct(winners.map((row) => row[axis]))) element(axis).add(new Option(value));
  element(axis).onchange = draw;
}
element('size').selectedIndex = Math.floor(element('size').length / 2);
for (const [i, winner] of winners.entries()) {
  element('rows').rows[i].onclick = () => {
    for (const axis of axes) element(axis).value = winner[axis];
    draw();
  };
}
draw();
