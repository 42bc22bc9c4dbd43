/**
 * A floor plan that pans and zooms. The survey is on one canvas, and what changes often on another above it.
 * A page sets the hooks below.
 */
class Plan {
  colourOfSpot = () => colours.survey;
  drawBelow = () => {};
  drawAbove = () => {};
  /** The text for the pixel under the pointer. */
  describe = () => '';
  onClick = () => {};

  #canvases = [element('canvas'), element('canvas')];
  #tip = element('div.tip');
  #image = new Image();
  #centre = [0, 0];
  #fitted = true;
  #pending = null;

  constructor(node) {
    this.node = node;
    this.#tip.hidden = true;
    this.#image.onload = () => this.redraw();
    const zoom = (text, action) => button(text, action, 'button');
    node.append(...this.#canvases, this.#tip, element('div.zoom',
        zoom('+', () => this.#zoom(1.6)), zoom('−', () => this.#zoom(1 / 1.6)), zoom('Fit', () => this.fit())));
    this.#listen(this.#canvases[1]);
    new ResizeObserver(() => (this.#fitted ? this.fit() : this.redraw())).observe(node);
  }

  /** `site` is what PlanJson gives. `extra` points are kept in view too. */
  show(site, extra = []) {
    this.site = site;
    this.extra = extra;
    if (site.occupancy) this.#image.src = site.occupancy.image;
    // Positions that only count frames are folded into rows, like lines of text.
    const [first, last] = Plan.#range(site.spots, 0);
    this.fold = site.metric ? null : {first, length: 10 * Math.ceil(Math.sqrt(last - first + 1) / 4)};
    if (this.#fitted) this.fit();
    this.redraw();
  }

  fit() {
    this.#fitted = true;
    if (!this.site) return;
    const points = [...this.site.spots, ...this.extra].map((point) => this.#flat(point));
    const [[west, east], [south, north]] = [Plan.#range(points, 0), Plan.#range(points, 1)];
    const margin = (this.site.occupancy ? 8 : 4) * Math.max(this.site.tolerance, this.site.spotRadius);
    this.#centre = [(west + east) / 2, (south + north) / 2];
    this.scale = this.fitScale = Math.min(Math.max(1, this.node.clientWidth - 50) / (east - west + margin),
                                          Math.max(1, this.node.clientHeight - 70) / (north - south + margin));
    this.redraw();
  }

  /** Brings a point to the middle, close enough to make out. */
  goTo(point) {
    this.#fitted = false;
    this.#centre = this.#flat(point);
    this.scale = Math.max(this.scale, 12 / this.site.tolerance);
    this.node.scrollIntoView({block: 'nearest'});
    this.redraw();
  }

  redraw(everything = true) {
    if (this.#pending === null) requestAnimationFrame(() => this.#draw());
    this.#pending ||= everything;
  }

  /** Where a point of the map is on the canvas. */
  at(point) {
    const [x, y] = this.#flat(point);
    return [this.width / 2 + (x - this.#centre[0]) * this.scale, this.height / 2 - (y - this.#centre[1]) * this.scale];
  }

  /** The index of the item nearest to a pixel, or -1 if none is close. */
  nearest(items, pointOf, pixel, reach = 14) {
    let best = -1;
    items.forEach((item, index) => {
      const point = pointOf(item);
      const apart = point ? distance(this.at(point), pixel) : Infinity;
      if (apart < reach) [best, reach] = [index, apart];
    });
    return best;
  }

  length(value) {
    const rounded = value < 10 ? Number(value.toPrecision(2)) : Math.round(value);
    if (!this.site.metric) return count(rounded, 'frame');
    return value < 0.1 ? `${Math.round(1000 * value)} mm` : `${rounded} m`;
  }

  where([x, y]) {
    return this.site.metric ? `(${x.toFixed(1)}, ${y.toFixed(1)})` : `frame ${Math.round(x)}`;
  }

  square(context, point, side, colour) {
    const [x, y] = this.at(point), pixels = Math.max(2, side * this.scale);
    context.fillStyle = colour;
    context.fillRect(x - pixels / 2, y - pixels / 2, pixels, pixels);
  }

  pin(context, point, text) {
    disc(context, this.at(point), 10, 'white');
    disc(context, this.at(point), 9, colours.ink);
    Object.assign(context, {fillStyle: 'white', textAlign: 'center', textBaseline: 'middle'});
    context.fillText(text, ...this.at(point));
  }

  static #range(points, axis) {
    return points.reduce(([least, most], point) => [Math.min(least, point[axis]), Math.max(most, point[axis])], [Infinity, -Infinity]);
  }

  #flat([x, y]) {
    if (!this.fold) return [x, y];
    const along = x - this.fold.first, row = Math.max(0, Math.floor((along + 0.5) / this.fold.length));
    return [along - row * this.fold.length, -3 * row];
  }

  /** The point under `offset`, in pixels from the middle, stays where it is. */
  #zoom(factor, offset = [0, 0]) {
    if (!this.site) return;
    const scale = Math.min(Math.max(this.scale * factor, this.fitScale / 8), Math.max(this.fitScale, 1000 / this.site.tolerance));
    this.#pan(offset[0] * (this.scale / scale - 1), offset[1] * (this.scale / scale - 1));
    this.scale = scale;
  }

  #pan(right, down) {
    this.#fitted = false;
    this.#centre = [this.#centre[0] - right / this.scale, this.#centre[1] + down / this.scale];
    this.redraw();
  }

  #listen(canvas) {
    let last = null, dragged = 0;
    const pixel = (event) => [event.offsetX, event.offsetY];
    canvas.onpointerdown = (event) => {
      [last, dragged] = [pixel(event), 0];
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onlostpointercapture = () => (last = null);
    canvas.onpointerleave = () => (this.#tip.hidden = true);
    canvas.onpointermove = (event) => {
      if (!this.site) return;
      if (last) {
        dragged += distance(last, pixel(event));
        this.#pan(event.offsetX - last[0], event.offsetY - last[1]);
        last = pixel(event);
      }
      this.#tip.textContent = last ? '' : this.describe(pixel(event));
      this.#tip.hidden = !this.#tip.textContent;
    };
    canvas.onclick = (event) => this.site && dragged < 5 && this.onClick(pixel(event));
    canvas.onwheel = (event) => {
      // On a page that scrolls, the wheel alone goes on scrolling it.
      if (!event.ctrlKey && document.documentElement.scrollHeight > innerHeight) return;
      event.preventDefault();
      this.#zoom(Math.exp(-event.deltaY / 400), [event.offsetX - this.width / 2, event.offsetY - this.height / 2]);
    };
  }

  #draw() {
    const everything = this.#pending;
    this.#pending = null;
    if (!this.site) return;
    [this.width, this.height] = [this.node.clientWidth, this.node.clientHeight];
    if (everything) this.#drawSurvey(freshContext(this.#canvases[0]));
    const context = freshContext(this.#canvases[1]);
    this.drawAbove(context);
    const length = 10 ** Math.floor(Math.log10(200 / this.scale)), [x, y] = [14, this.height - 14];
    const end = x + length * this.scale;
    stroke(context, [[x, y - 4], [x, y], [end, y], [end, y - 4]], colours.faint);
    write(context, this.length(length), [end + 6, y - 2]);
  }

  #drawSurvey(context) {
    const {occupancy, spots, spotRadius} = this.site;
    if (occupancy && this.#image.complete) {
      context.save();
      context.translate(...this.at(occupancy.corner));
      context.rotate(-occupancy.corner[2]);
      context.drawImage(this.#image, 0, -occupancy.height * this.scale, occupancy.width * this.scale, occupancy.height * this.scale);
      context.restore();
    }
    this.drawBelow(context);
    const radius = Math.min(Math.max(spotRadius * this.scale, spots.length < 3000 ? 3.5 : 1.2), 16);
    spots.forEach((spot, index) => {
      const [x, y] = this.at(spot);
      if (x > -radius && y > -radius && x < this.width + radius && y < this.height + radius) {
        disc(context, [x, y], radius, this.colourOfSpot(index));
      }
    });
  }
}

