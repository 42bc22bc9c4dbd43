// The report on one or more runs over the same frames. RunReport makes its data.

const plan = new Plan(byId('plan'));
const kinds = [[colours.good, 'claimed and right'], [colours.fine, 'right, not claimed'], [colours.fair, 'missed, not claimed'],
               [colours.weak, 'claimed, just beyond the tolerance'], [colours.poor, 'claimed and wrong']];
const isBadClaim = (frame) => frame.kind >= 3;
const errorOf = (frame) => (frame.estimate ? distance(frame.truth, frame.estimate) : Infinity);
let run, bestFirst;

function describeFrame(frame) {
  if (!frame.estimate) return 'no guess';
  const turn = Math.acos(Math.cos(frame.truth[2] - frame.estimate[2]));
  return `${kinds[frame.kind][1]}: ${plan.length(errorOf(frame))}${run.plan.headings ? ` and ${degrees(turn)}°` : ''} off ` +
         `at ${percent(frame.confidence)} confidence`;
}

/** Draws the axes, whose ticks are [share, label], and returns the context and a map from shares to pixels. */
function axes(id, across, up) {
  const canvas = byId(id), context = freshContext(canvas);
  const at = (x, y) => [76 + x * (canvas.clientWidth - 100), 14 + (1 - y) * (canvas.clientHeight - 40)];
  for (const [y, label] of up) {
    stroke(context, [at(0, y), at(1, y)], colours.line);
    write(context, label, [68, at(0, y)[1]], 'right');
  }
  for (const [x, label] of across) write(context, label, [at(x, 0)[0], canvas.clientHeight - 10], 'center');
  return [context, at];
}

function drawErrors() {
  const lowest = Math.floor(Math.log10(run.plan.tolerance)) - (run.plan.metric ? 2 : 1), decades = run.plan.metric ? 5 : 4;
  const height = (error) => Math.min(1, Math.max(0, (Math.log10(error) - lowest) / decades));
  const [context, at] = axes('errors', [[0, '1'], [1, run.count]],
      Array.from({length: decades + 1}, (_, step) => [step / decades, plan.length(10 ** (lowest + step))]));
  stroke(context, [0, 1].map((x) => at(x, height(run.plan.tolerance))), colours.ink, 1, [4, 4]);
  for (const frame of bestFirst) {
    disc(context, at(frame.index / Math.max(1, run.count - 1), height(errorOf(frame))), isBadClaim(frame) ? 3 : 1.5, kinds[frame.kind][0]);
  }
}

function drawCalibration() {
  const ticks = [0, 0.25, 0.5, 0.75, 1].map((share) => [share, percent(share)]);
  const [context, at] = axes('calibration', ticks, ticks);
  stroke(context, [at(0, 0), at(1, 1)], colours.ink, 1, [4, 4]);
  for (const bin of run.calibration) {
    const [x, y] = at(bin.stated, bin.right), radius = 3 + 7 * Math.sqrt(bin.count / run.count);
    disc(context, [x, y], radius, colours.good);
    write(context, bin.count, [x, y + (bin.right > 0.5 ? 1 : -1) * (radius + 9)], 'center');
  }
}

function drawPaths(context) {
  for (const frame of bestFirst) {
    const [colour] = kinds[frame.kind];
    if (isBadClaim(frame)) stroke(context, [plan.at(frame.truth), plan.at(frame.estimate)], colour, 1.5);
    // A guess that is neither right nor claimed is drawn where the robot was, which is where the trouble is.
    disc(context, plan.at(frame.kind === 2 ? frame.truth : frame.estimate), isBadClaim(frame) ? 5 : 3.5, colour);
  }
  run.drawn.forEach((frame, index) => {
    const before = run.drawn[index - 1]?.truth;
    // A longer step is a robot that was carried, or frames that are no drive.
    if (run.plan.metric && before && distance(before, frame.truth) < 2 * run.plan.tolerance) {
      stroke(context, [plan.at(before), plan.at(frame.truth)], colours.ink);
    }
    disc(context, plan.at(frame.truth), 0.75, colours.ink);
  });
}

function choose(index) {
  run = data.runs[index];
  bestFirst = [...run.drawn].sort((a, b) => a.kind - b.kind);
  plan.show(run.plan, run.drawn.map((frame) => frame.truth));
  [...byId('runs').children].forEach((row, other) => row.classList.toggle('chosen', other === index && data.runs.length > 1));
  fill('rules', `Right is within ${plan.length(run.plan.tolerance)}${run.median_heading_deg === null ? '' : ' and 10°'}, and wrong beyond twice that.` +
      (data.runs.length > 1 ? ' Choose a row to see its run.' : ''));
  fill('shown', run.model + (run.drawn.length < run.count ? `: ${run.drawn.length} of ${run.count} frames are drawn` : ''));
  fill('worst-note', run.worst.length === 0 ? 'Every frame was right.' :
      'Bad claims, then the most confident misses. Each frame is beside the view that it was matched to.');
  fill('worst', ...run.worst.map((frame) => element('div.card',
      element('div.pictures', picture(frame.image, frame.name), picture(frame.matched?.image, frame.matched?.name ?? 'no match')),
      button(`${describeFrame(frame)} (${words(frame.reason)})`, () => plan.goTo(frame.truth)))));
  drawErrors();
  drawCalibration();
}

document.title = `${data.name}: Bearings run report`;
fill('name', data.name);
fill('legend', ...legend([[colours.survey, 'survey'], [colours.ink, 'truth'], ...kinds]));
fill('runs', ...data.runs.map((row, index) => {
  const cells = [button(row.model, null), row.count, `${row.right_pct.toFixed(1)}%`, `${row.claimed_pct.toFixed(1)}%`,
                 `${row.wrong_pct.toFixed(2)}%`, row.median_error?.toFixed(3) ?? '–', row.calibration_pct.toFixed(1), `${row.frame_us} µs`];
  return Object.assign(element('tr', ...cells.map((cell) => element('td', cell))), {onclick: () => choose(index)});
}));
plan.drawAbove = drawPaths;
plan.describe = (pixel) => {
  const frame = run.drawn[plan.nearest(run.drawn, (drawn) => drawn.truth, pixel)];
  return frame ? `Frame ${frame.index + 1}, ${describeFrame(frame)}` : '';
};
addEventListener('resize', () => [drawErrors, drawCalibration].forEach((draw) => draw()));
choose(0);
