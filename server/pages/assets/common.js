// What all pages share. Text goes into the document only as text nodes, never as markup.

const data = JSON.parse(document.getElementById('data').textContent);

// Blue to red by way of amber, which colour-blind readers can tell apart too.
const colours = {
  good: '#1f6fb2', fine: '#7db4dc', fair: '#f0c24b', weak: '#e8833a', poor: '#c2372e',
  belief: '#8e44ad', ink: '#1c2430', faint: '#5f6b7a', idle: '#9aa4b0', line: '#dde2e8', survey: '#d3d9e0',
};

const byId = (id) => document.getElementById(id);

/** element('p.note', 'text', child). Children that are null or false are left out. */
function element(tagAndClass, ...children) {
  const [tag, className] = tagAndClass.split('.');
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child != null && child !== false));
  return node;
}

const fill = (id, ...children) => byId(id).replaceChildren(...children.filter(Boolean));
const button = (text, onclick, kind = 'button.link') => Object.assign(element(kind, text), {onclick});

function swatch(colour) {
  const node = element('span.swatch');
  node.style.background = colour;
  return node;
}

const legend = (entries) => entries.map(([colour, text]) => element('span', swatch(colour), text));

const picture = (src, ...caption) => element('figure',
    src ? Object.assign(element('img'), {src, alt: ''}) : null,
    element('figcaption', ...caption.map((line) => element('div', line))));

const percent = (share) => `${Math.round(100 * share)}%`;
const degrees = (radians) => Math.round(radians * 180 / Math.PI);
const count = (number, noun) => `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const words = (name) => name.replaceAll('_', ' ');

/** Clears a canvas, and returns a context that draws on it in CSS pixels. */
function freshContext(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = canvas.getContext('2d');
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = '12px system-ui, sans-serif';
  return context;
}

function disc(context, [x, y], radius, colour) {
  context.fillStyle = colour;
  if (radius < 2) return context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);  // Far quicker.
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
}

function stroke(context, points, colour, width = 1, dashes = []) {
  Object.assign(context, {strokeStyle: colour, lineWidth: width});
  context.setLineDash(dashes);
  context.beginPath();
  for (const point of points) context.lineTo(...point);
  context.stroke();
  context.setLineDash([]);
}

function write(context, text, [x, y], align = 'left', colour = colours.faint) {
  Object.assign(context, {fillStyle: colour, strokeStyle: 'white', lineWidth: 3, lineJoin: 'round', textAlign: align, textBaseline: 'middle'});
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}

