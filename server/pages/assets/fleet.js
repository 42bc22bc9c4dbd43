// The live page. It polls what FleetRoutes serves; the browser sends the viewer's token with each request.

const plan = new Plan(byId('plan'));
// In the order in which an operator should look at them.
const states = {unknown: colours.poor, searching: colours.weak, coasting: colours.fair, localized: colours.good, disconnected: colours.idle};
const poorColour = 'rgba(194, 55, 46, 0.25)';
const mostListed = 100, mostNamed = 30;
const nameOf = (robot) => robot.name || robot.session;

let fleet = {sites: [], robots: []};
let wanted = {};  // The model, map and session to ask for.
let drawnVersion = null, wake = () => {};

/** Replaces a node's children only if they would change, so that a click or the focus is not lost. */
function update(node, ...children) {
  const fresh = element('div', ...children);
  if (fresh.innerHTML !== node.innerHTML) node.replaceChildren(...fresh.childNodes);
}

function choose(robot) {
  wanted = {model: wanted.model, map: wanted.map, ...(robot ? {session: robot.session} : {})};
  wake();
}

function drawRobot(context, robot, size) {
  const [x, y] = plan.at(robot.pose), colour = states[robot.state];
  const corner = (angle, radius) => [x + radius * Math.cos(robot.pose[2] + angle), y - radius * Math.sin(robot.pose[2] + angle)];
  const outline = plan.site.headings ? [corner(0, size), corner(2.5, size), corner(Math.PI, 0.4 * size), corner(-2.5, size)]
                                     : [0, 1, 2, 3].map((quarter) => corner(quarter * Math.PI / 2, 0.8 * size));
  const guess = robot.state === 'searching' || robot.state === 'unknown';
  // In a crowd, white edges would hide the robots below.
  stroke(context, [...outline, outline[0]], guess || size < 10 ? colour : 'white', guess ? 4 : 1);
  context.fillStyle = guess ? 'white' : colour;
  context.fill();
}

function drawBelief(context, {heat, pose, turn}) {
  const radius = Math.max(24, 3 * plan.site.tolerance * plan.scale);
  for (const place of heat) {
    const glow = context.createRadialGradient(...plan.at(place), 0, ...plan.at(place), radius);
    glow.addColorStop(0, `rgba(142, 68, 173, ${0.9 * Math.sqrt(place[2] / heat[0][2])})`);
    glow.addColorStop(1, 'rgba(142, 68, 173, 0)');
    disc(context, plan.at(place), radius, glow);
  }
  if (!pose || turn === null) return;
  const [x, y] = plan.at(pose), back = -0.3 * Math.sign(turn);
  const round = (angle, reach = 30) => [x + reach * Math.cos(pose[2] + angle), y - reach * Math.sin(pose[2] + angle)];
  stroke(context, Array.from({length: 25}, (_, step) => round(turn * step / 24)), colours.ink, 2);
  stroke(context, [round(turn + back, 24), round(turn), round(turn + back, 36)], colours.ink, 2);
}

function drawFleet(context) {
  for (const {x, y, side} of fleet.regions?.poor ?? []) plan.square(context, [x, y], side, poorColour);
  const placed = fleet.robots.filter((robot) => robot.pose).reverse(), few = placed.length <= mostNamed;
  for (const robot of placed) drawRobot(context, robot, few ? 10 : 5);
  if (fleet.chosen) drawBelief(context, fleet.chosen);
  for (const robot of placed) {
    const [x, y] = plan.at(robot.pose), chosen = robot.session === wanted.session;
    if (chosen) drawRobot(context, robot, 13);
    if (few || chosen) write(context, nameOf(robot).slice(0, 24), [x, y + (chosen ? 44 : 20)], 'center', colours.ink);
  }
}

function adviceOf({turn, bits, move}) {
  if (turn !== null) return `Advised to turn ${Math.abs(degrees(turn))}° ${turn > 0 ? 'left' : 'right'}, to gain ${bits.toFixed(1)} bits.`;
  return move ? 'Advised to move on: no turn would help.' : 'No turn is advised.';
}

function probabilityBar(label, probability) {
  const bar = element('i');
  bar.style.width = percent(probability);
  return element('div.bar', element('span', label), bar, element('span', percent(probability)));
}

function showChosen(robot) {
  if (!robot) return update(byId('chosen'), element('p.note', 'Choose a robot to see its belief and the advice that it gets.'));
  const likeliest = robot.heat.filter((place) => place[2] >= 0.005).slice(0, 4);
  const rest = 1 - robot.nowhere - likeliest.reduce((sum, place) => sum + place[2], 0);
  update(byId('chosen'),
      element('div.heading', element('h2', nameOf(robot)), element('span', swatch(states[robot.state]), `${robot.state}: ${words(robot.reason)}`)),
      element('p', adviceOf(robot)),
      robot.misaligned && element('p', 'Its camera and its odometry disagree on "ahead".'),
      element('div',
          ...likeliest.map((place) => probabilityBar(`${place[3]} ${plan.where(place)}`, place[2])),
          probabilityBar('elsewhere', Math.max(0, rest)), probabilityBar('not in this map', robot.nowhere)),
      element('p.note', `${count(robot.answered, 'frame')}, ${robot.dropped} dropped` +
          (robot.idleSeconds >= 2 ? `, the last ${Math.round(robot.idleSeconds)} s ago` : '')));
}

function showRobots() {
  const filter = byId('filter').value.toLowerCase();
  const matching = fleet.robots.filter((robot) => `${nameOf(robot)} ${robot.state}`.toLowerCase().includes(filter));
  const listed = matching.slice(0, mostListed);
  const body = byId('robots');
  while (body.rows.length > listed.length) body.deleteRow(-1);
  listed.forEach((robot, index) => {
    const row = body.rows[index] ?? body.appendChild(element('tr', element('td'), element('td'), element('td')));
    row.onclick = () => choose(robot.session === wanted.session ? null : robot);
    row.classList.toggle('chosen', robot.session === wanted.session);
    update(row.cells[0], button(nameOf(robot), null));
    update(row.cells[1], swatch(states[robot.state]), robot.state);
    update(row.cells[2], percent(robot.confidence));
  });
  fill('more', matching.length > mostListed && `And ${matching.length - mostListed} more.`, matching.length === 0 && 'None.');
}

function showRegions({visited, poorCount, poor}) {
  fill('regions-note', poorCount === 0 ? `None of the ${count(visited, 'region')} that robots have crossed often enough to tell.` :
      `${poorCount} of ${count(visited, 'region')} contradict the map:`);
  update(byId('regions'), ...poor.slice(0, 3).map(({x, y, misfit, visits}) => element('li',
      button(plan.where([x, y]), () => plan.goTo([x, y])), ` by ${percent(misfit)}, over ${count(visits, 'visit')}`)));
}

function show() {
  const order = Object.keys(states);
  fleet.robots.sort((a, b) => order.indexOf(a.state) - order.indexOf(b.state));
  const twice = (site) => fleet.sites.filter((other) => other.model === site.model).length > 1;
  update(byId('site'), ...fleet.sites.map((site) =>
    new Option(site.model + (twice(site) ? ` (map ${site.map})` : ''), JSON.stringify([site.model, site.map]), site.shown, site.shown)));
  update(byId('totals'), ...legend(order.map((state) =>
    [states[state], `${fleet.robots.filter((robot) => robot.state === state).length} ${state}`])));
  showChosen(fleet.chosen);
  if (fleet.regions) showRegions(fleet.regions);
  showRobots();
  plan.redraw(false);
}

async function get(path, query) {
  // Not relative to the document's own address, which may hold a password that fetch refuses.
  const url = new URL(`${path}?${new URLSearchParams(query)}`, location.origin + location.pathname);
  const response = await fetch(url, {signal: AbortSignal.timeout(10000)});
  if (!response.ok) throw new Error((await response.text()).trim());
  return response.json();
}

async function refresh() {
  const asked = wanted, state = await get('fleet/state', asked);
  if (asked !== wanted) return;  // The viewer has chosen something else meanwhile.
  const site = state.sites.find((candidate) => candidate.shown);
  if (site && site.version !== drawnVersion) {
    plan.show(await get('fleet/plan', {model: site.model, map: site.map}));
    drawnVersion = site.version;
  }
  // Until there are robots, the server goes on choosing the map.
  if (state.robots.length > 0) Object.assign(asked, {model: site.model, map: site.map});
  fleet = state;
  show();
}

async function poll() {
  for (;;) {
    const start = performance.now(), woken = new Promise((resolve) => (wake = resolve));
    try {
      if (!document.hidden) await refresh();
      byId('live').classList.remove('stale');
      update(byId('status'), fleet.sites.length > 0 ? 'Live' : 'No models yet');
    } catch (error) {
      byId('live').classList.add('stale');
      update(byId('status'), `Out of date: ${error.message}`);
    }
    // A server that is slow to answer is asked less often.
    const pause = Math.min(3000, Math.max(500, 10 * (performance.now() - start)));
    await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, pause))]);
  }
}

document.title = 'Bearings fleet';
fill('legend', ...legend([[colours.survey, 'survey'], [poorColour, 'needs a new survey'], [colours.belief, "the chosen robot's belief"]]),
    element('span', 'A hollow arrow is only a guess.'));
const robotAt = (pixel) => fleet.robots[plan.nearest(fleet.robots, (robot) => robot.pose, pixel)];
plan.drawAbove = drawFleet;
plan.onClick = (pixel) => choose(robotAt(pixel));
plan.describe = (pixel) => {
  const robot = robotAt(pixel);
  return robot ? `${nameOf(robot)}: ${robot.state} at ${plan.where(robot.pose)}` : '';
};
byId('filter').oninput = showRobots;
byId('site').onchange = (event) => {
  const [model, map] = JSON.parse(event.target.value);
  wanted = {model, map};
  plan.fit();
  wake();
};
document.onvisibilitychange = () => wake();
poll();
