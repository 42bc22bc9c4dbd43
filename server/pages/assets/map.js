// The report on a model. MapReport makes its data.

const plan = new Plan(byId('plan'));
const {gaps} = data;
plan.show(data.plan, gaps.floor?.samples ?? []);
const unsurveyed = 'rgba(142, 68, 173, 0.22)';
const letter = (index) => String.fromCharCode(65 + index);
const placeLink = (text, pose) => button(text, () => plan.goTo(pose));
const viewPicture = (view) => picture(view.image, view.name, `place ${view.place}`);

const shareSteps = [[0.9, colours.good, '90% or more'], [0.75, colours.fine, '75%'], [0.5, colours.fair, '50%'],
                    [0.25, colours.weak, '25%'], [0, colours.poor, 'less']];
const measures = {
  found: `Found from one image, within ${plan.length(data.foundWithin)}`,
  claimed: 'Claimed from one image',
  ...(data.tracked === null ? {} : {tracked: 'A tracked robot has a fix'}),
  distinct: 'Like no other place',
  ...(data.areas.some((area) => area.oneWay) ? {oneWay: 'Surveyed both ways'} : {}),
};

function colourOf(area, measure) {
  if (measure === 'oneWay') return area.oneWay ? colours.weak : colours.good;
  return area.tried === 0 ? colours.idle : shareSteps.find(([least]) => area[measure] / area.tried >= least)[1];
}

function showFigures() {
  const figure = (value, label) => element('div', element('b', value), element('span.note', label));
  fill('figures',
      figure(percent(data.right / 100), `right from one image (±${Math.round(data.margin)})`),
      figure(percent(data.rightDegraded / 100), 'right when relit and partly covered'),
      figure(percent(data.claimed / 100), 'claimed, and right'),
      figure(`${data.wrong.toFixed(1)}%`, 'claimed, and wrong'),
      data.tracked !== null && figure(percent(data.tracked / 100), 'give a tracked robot a fix'),
      // Without geometry the error is only the distance to the next view.
      data.tracked !== null && data.right > 50 && figure(plan.length(data.medianError), "median gap to the survey's poses"));
  fill('basis', data.basis);
}

function showPlan() {
  const chooser = byId('measure');
  chooser.append(...Object.entries(measures).map(([value, text]) => new Option(text, value)));
  chooser.onchange = () => {
    const areaColours = data.areas.map((area) => colourOf(area, chooser.value));
    plan.colourOfSpot = (spot) => areaColours[data.areaOfSpot[spot]];
    plan.redraw();
    const steps = chooser.value === 'oneWay' ? [[colours.good, 'both ways'], [colours.weak, 'one way only']]
                                             : shareSteps.map((step) => step.slice(1));
    if (gaps.floor?.samples.length) steps.push([unsurveyed, 'free floor beyond the survey']);
    if (gaps.skips.length) steps.push([colours.belief, 'dashes: a gap in the route']);
    fill('legend', ...legend(steps));
  };
  chooser.onchange();
  plan.drawBelow = (context) => {
    for (const sample of gaps.floor?.samples ?? []) plan.square(context, sample, gaps.floor.step, unsurveyed);
    for (const ends of gaps.skips) stroke(context, ends.map((end) => plan.at(end)), colours.belief, 2, [5, 4]);
  };
  plan.drawAbove = (context) => {
    data.lookAlikes.forEach(({view, rival}, index) => {
      stroke(context, [plan.at(view.pose), plan.at(rival.pose)], colours.faint, 1, [2, 3]);
      for (const {pose} of [view, rival]) plan.pin(context, pose, letter(index));
    });
    data.weakPlaces.forEach(({view}, index) => plan.pin(context, view.pose, index + 1));
  };
  plan.describe = (pixel) => {
    const spot = plan.nearest(data.plan.spots, (point) => point, pixel);
    if (spot < 0) return '';
    const {place, tried, found, claimed} = data.areas[data.areaOfSpot[spot]];
    return `${plan.where(data.plan.spots[spot])}, near place ${place}: ${found} of ${tried} found, ${claimed} claimed`;
  };
  const tried = data.areas.reduce((sum, area) => sum + area.tried, 0);
  fill('sampling', `From ${count(tried, 'trial')} in ${count(data.areas.length, 'area')}; found is within ` +
      `${plan.length(data.foundWithin)}. Numbers mark where to survey more, and letters look-alikes.` +
      (data.plan.metric ? '' : ' Positions only count frames, so the route is drawn in rows.'));
}

function showGaps() {
  const {floor, skips} = gaps;
  const oneWay = data.areas.filter((area) => area.oneWay).length;
  const items = [
    floor?.viewsOnFloor < 0.8 &&
      [`Only ${percent(floor.viewsOnFloor)} of the views are on the occupancy map's free floor. Is it in the survey's frame?`],
    floor && [`${percent(floor.share)} of the free floor is over ${plan.length(gaps.reach)} from any view.`],
    gaps.withinTolerance < 1 && [`Only ${percent(gaps.withinTolerance)} of the surveyed ground is within the tolerance of a view.`],
    gaps.headingOverlap !== null && gaps.headingOverlap < 0.66 &&
      [`Neighbouring headings overlap by ${percent(gaps.headingOverlap)}. Two thirds is best` +
       (data.tracked === null ? '.' : ', though with geometry half will do.')],
    oneWay > 0 && [`${oneWay} of ${count(data.areas.length, 'area')} face one way only.`],
    ...skips.slice(0, 5).map(([from, to]) =>
      [`The route skips ${plan.length(distance(from, to))} from `, placeLink(plan.where(from), from), '.']),
    skips.length > 5 && ['The plan shows more such gaps.'],
  ].filter(Boolean);
  if (items.length === 0) items.push(['None between the views.']);
  if (!floor && data.plan.metric) items.push(['With --occupancy, this also shows the floor that the survey never came near.']);
  fill('gaps', ...items.map((item) => element('li', ...item)));
}

function showPlaces() {
  const everywhere = gaps.withinTolerance < 0.9 && 'Everywhere: the views are too far apart for the tolerance. ';
  fill('weak-note', everywhere, data.weakPlaces.length === 0 ? 'No one area stands out.' :
      'The areas whose views were missed most, look-alikes aside, each with one such view. Add views between those that are there, ' +
      'or give a blank wall something to see.');
  fill('weak', ...data.weakPlaces.map(({view, area}, index) => element('div.card', viewPicture(view),
      placeLink(`${index + 1}. ${plan.where(view.pose)}: ${data.areas[area].found} of ${data.areas[area].tried} found`, view.pose))));

  fill('alike-note', data.lookAlikes.length === 0 ? 'No view was taken for another place.' :
      'Each view on the left was taken for the place on its right. A sign or a poster at one of them would tell them apart.');
  fill('alike', ...data.lookAlikes.map(({view, rival, probability, claimed}, index) => element('div.card',
      element('div.pictures', viewPicture(view), viewPicture(rival)),
      placeLink(`${letter(index)}. ${plan.length(distance(view.pose, rival.pose))} apart, ${percent(probability)} of the belief` +
          (claimed ? ', and claimed' : ''), view.pose))));

  byId('left-out-section').hidden = gaps.leftOut.length === 0;
  fill('left-out', ...gaps.leftOut.map((view) => element('div.card', viewPicture(view), placeLink(plan.where(view.pose), view.pose))));
}

document.title = `${data.name}: Bearings map report`;
fill('name', data.name);
fill('grade', data.grade);
byId('grade').className = `badge ${data.grade}`;
showFigures();
showPlan();
showGaps();
showPlaces();
fill('advice', ...data.advice.map((text) => element('li', text.replaceAll('`', ''))));
fill('essentials', ...data.essentials.map(([name, value]) => element('tr', element('th', name), element('td', value))));
