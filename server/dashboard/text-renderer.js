// Draws text from a fontbake atlas with WebGL2. It imports nothing: copy it into your game. MIT licence.
// Lengths are pixels from the top left corner, and y points down.

/**
 * @typedef {{left: number, top: number, right: number, bottom: number}} Bounds
 * @typedef {{unicode?: number, index: number, font?: number, advance: number, page: number, color?: boolean,
 *   planeBounds?: Bounds, atlasBounds?: Bounds}} Glyph
 * @typedef {{atlas: {type: string, size: number, width: number, height: number, yOrigin: string,
 *   distanceRange?: number, distanceRangeMiddle?: number}, metrics: {lineHeight: number, ascender: number},
 *   glyphs: Glyph[],
 *   kerning?: {unicode1: number, unicode2: number, advance: number}[]}} Descriptor
 * @typedef {{direction: string, width: number, glyphs: {index: number, font?: number, x: number, y: number}[]}} Line
 * @typedef {{params: Record<string, any>, sizes: {stem: string, outline_stem?: string}[], files: {name: string}[],
 *   pages: {file: string, width: number, height: number}[]}} Manifest
 * @typedef {[number, number, number, number]} Color Red, green, blue and straight alpha, from 0 to 1.
 *
 * @typedef {object} LayoutOptions
 * @property {number} [size] Pixels per em; by default the baked size.
 * @property {number} [bakedSize] Which of several sizes to draw from; by default the smallest not below `size`.
 * @property {boolean} [snap] Puts glyphs on whole pixels; by default for bitmaps.
 * @property {boolean} [kerning]
 *
 * @typedef {object} DrawOptions
 * @property {number} [x]
 * @property {number} [y]
 * @property {number[]} [transform] Applied last: a, b, c, d, e and f, as in a 2D canvas's `setTransform`.
 * @property {Color} [color] Multiplies the baked colours. Colour glyphs take only its alpha.
 * @property {number} [outline] For fields: its width, up to the layout's `reach`.
 * @property {Color} [outlineColor] For fields, and for outlines baked in mode `channel`.
 * @property {number} [glow] For fields: its width past the outline, up to what that leaves of `reach`.
 * @property {Color} [glowColor]
 * @property {[number, number]} [shadow] For fields: how far right and down it falls. The outline casts one too.
 * @property {number} [shadowBlur] How far its edge fades out, up to what the outline leaves of `reach`.
 * @property {Color} [shadowColor]
 * @property {boolean} [twoPass] Draws all outlines before any glyph, so that none covers a neighbour.
 * @property {"point" | "bilinear" | "trilinear"} [filter]
 * @property {number} [mipBias] For `trilinear`; below 0 is sharper.
 */

const VERTEX_SHADER = `#version 300 es
uniform mat3 toClip;
layout(location = 0) in vec4 corner; // x, y, u, v
layout(location = 1) in float isColorGlyph;
out vec2 uv;
flat out float keepsColor;
void main() {
  uv = corner.zw;
  keepsColor = isColorGlyph;
  gl_Position = vec4((toClip * vec3(corner.xy, 1)).xy, 0, 1);
}`;

/** The encoding of a page's texels. */
const INK = { straight: 0, premultiplied: 1, gray: 2, twoMasks: 3, sdf: 4, psdf: 4, msdf: 5, mtsdf: 6 };

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform sampler2D page;
uniform int ink;
uniform float mipBias;
uniform float screenRange; // The field's range, in screen pixels.
uniform float edge; // The field's value at the glyph's edge.
uniform float outline, glow; // Widths, as parts of the range.
uniform vec4 fillColor, outlineColor, glowColor, shadowColor; // Premultiplied.
in vec2 uv;
flat in float keepsColor;
out vec4 color;

float median(vec3 v) { return max(min(v.r, v.g), min(max(v.r, v.g), v.b)); }
float coverage(float inside) { return clamp(inside * screenRange + 0.5, 0.0, 1.0); }
vec4 over(vec4 top, vec4 bottom) { return top + bottom * (1.0 - top.a); }

vec4 shadeField(vec4 texel) {
  // One channel is grey and opaque, or else white with the distance in alpha.
  float sharp = (ink == ${INK.sdf} ? texel.r * texel.a : median(texel.rgb)) - edge;
  float rounded = ink == ${INK.mtsdf} ? texel.a - edge : sharp;
  float halo = glow > 0.0 ? smoothstep(-glow, 0.0, rounded + outline) : 0.0;
  float rim = outline > 0.0 ? coverage(rounded + outline) : 0.0;
  vec4 under = over(glowColor * halo, shadowColor * max(coverage(sharp), max(rim, halo)));
  return over(fillColor * coverage(sharp), over(outlineColor * rim, under));
}

void main() {
  vec4 texel = texture(page, uv, mipBias);
  vec4 tint = keepsColor > 0.0 ? fillColor.aaaa : fillColor;
  if (ink == ${INK.straight}) color = tint * vec4(texel.rgb * texel.a, texel.a);
  else if (ink == ${INK.premultiplied}) color = tint * texel;
  else if (ink == ${INK.gray}) color = tint * texel.r;
  else if (ink == ${INK.twoMasks}) color = over(fillColor * texel.r, outlineColor * texel.a);
  else color = shadeField(texel);
}`;

/** @type {Color} */
const CLEAR = [0, 0, 0, 0];
const NO_COLORS = { fillColor: CLEAR, outlineColor: CLEAR, glowColor: CLEAR, shadowColor: CLEAR };
const FLOATS_PER_VERTEX = 5;
const LINE_END = /\r\n|[\n\v\f\r\x85\u2028\u2029]/;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/u;
const PNG_COLOR_TYPE_AT = 25;

/** @param {{font?: number, index: number}} glyph */
const glyphKey = (glyph) => `${glyph.font ?? 0}:${glyph.index}`;
/** @param {number} first @param {number} second */
const pairKey = (first, second) => first * 0x110000 + second;

/** A text's lines, without byte-order marks and with spaces for tabs. @param {string} text */
export const splitLines = (text) => text.replaceAll("\ufeff", "").replaceAll("\t", "    ").split(LINE_END);

/** @param {Manifest} manifest */
export const hasJson = ({ files, sizes }) => files.some((file) => file.name === `${sizes[0].stem}.json`);

/** For each size, its descriptor and perhaps that of its outline layer.
 * @param {Manifest} manifest @param {(name: string) => Promise<Blob>} read @returns {Promise<Descriptor[][]>} */
export async function readDescriptors(manifest, read) {
  if (!hasJson(manifest)) throw new Error("The atlas was baked without the json format.");
  const stems = new Map(manifest.sizes.map(({ stem, outline_stem: layer }) => [stem, layer ? [stem, layer] : [stem]]));
  /** @param {string} stem */
  const readOne = async (stem) => JSON.parse(await (await read(`${stem}.json`)).text());
  return Promise.all([...stems.values()].map((layers) => Promise.all(layers.map(readOne))));
}

/** One baked size, indexed. @param {Descriptor[]} descriptors Of its glyphs, and perhaps of its outline layer. */
function readFace([{ atlas, metrics, glyphs, kerning = [] }, layer]) {
  return {
    ...atlas,
    ...metrics,
    down: atlas.yOrigin === "top" ? 1 : -1,
    characters: new Map(glyphs.flatMap((glyph) => (glyph.unicode === undefined ? [] : [[glyph.unicode, glyph]]))),
    glyphs: new Map(glyphs.map((glyph) => [glyphKey(glyph), glyph])),
    outlines: new Map(layer?.glyphs.map((outline, i) => [glyphs[i], outline])),
    pairs: new Map(kerning.map((pair) => [pairKey(pair.unicode1, pair.unicode2), pair.advance])),
  };
}

/** Text that is ready to draw, any number of times. */
export class Layout {
  width = 0;
  height = 0;
  /** Whether the first line is read from the right. Only a shaped string can be. */
  rightToLeft = false;
  /** The characters that the atlas lacks. @type {Set<string>} */
  missing = new Set();
  /** Two triangles for each glyph. @type {number[]} */
  vertices = [];
  /** Neighbouring vertices that share a page. @type {{page: number, count: number}[]} */
  runs = [];
  /** The same for the outline layer, which is drawn first. @type {Pick<Layout, "vertices" | "runs">} */
  outlineLayer = { vertices: [], runs: [] };

  /** @param {ReturnType<typeof readFace>[]} faces From small to large. @param {LayoutOptions} options */
  constructor(faces, { size, bakedSize = size ?? 0, snap }) {
    this.face = faces.find((face) => face.size >= bakedSize) ?? faces[faces.length - 1];
    this.size = size ?? this.face.size;
    this.snap = snap ?? !this.face.distanceRange;
    this.baseline = this.pixels(-this.face.down * this.face.ascender);
    /** A field's value at the glyph's edge, which is also the share of the range that lies outside. */
    this.edge = 0.5 - (this.face.distanceRangeMiddle ?? 0) / (this.face.distanceRange ?? 1);
    /** The range of a field at this size. */
    this.range = ((this.face.distanceRange ?? 0) * this.size) / this.face.size;
    /** The maximum combined width of outline and glow. A field is not linear in its last half texel. */
    this.reach = Math.max(0, this.range * this.edge - this.size / this.face.size / 2);
  }

  /** Halves round away from zero, as in the BMFont files. @param {number} em */
  pixels(em) {
    return this.snap ? Math.sign(em) * Math.round(Math.abs(em) * this.size) : em * this.size;
  }

  /** @param {Glyph | undefined} glyph @param {number} x @param {number} y The pen, on the current line's baseline. */
  addGlyph(glyph, x, y) {
    this.#addQuad(this.outlineLayer, glyph && this.face.outlines.get(glyph), x, y);
    this.#addQuad(this, glyph, x, y);
  }

  /** @param {Layout["outlineLayer"]} layer @param {Glyph | undefined} glyph @param {number} x @param {number} y */
  #addQuad({ vertices, runs }, glyph, x, y) {
    if (!glyph?.planeBounds || !glyph.atlasBounds) return;
    const { planeBounds: plane, atlasBounds: texels, page } = glyph;
    const { down, width, height } = this.face;
    const penY = this.height + this.baseline + y;
    /** @param {"left" | "right"} side @param {"top" | "bottom"} end */
    const corner = (side, end) => [
      x + plane[side] * this.size,
      penY + down * plane[end] * this.size,
      texels[side] / width,
      down > 0 ? texels[end] / height : 1 - texels[end] / height,
      glyph.color ? 1 : 0,
    ];
    const diagonal = [...corner("right", "top"), ...corner("left", "bottom")];
    vertices.push(...corner("left", "top"), ...diagonal, ...diagonal, ...corner("right", "bottom"));
    if (runs.at(-1)?.page !== page) runs.push({ page, count: 0 });
    runs[runs.length - 1].count += 6;
  }

  /** @param {number} width */
  endLine(width) {
    this.width = Math.max(this.width, width);
    this.height += this.pixels(this.face.lineHeight);
  }
}

/** @param {WebGL2RenderingContext} gl */
function createProgram(gl) {
  const program = gl.createProgram();
  for (const type of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
    const shader = gl.createShader(type);
    if (!shader) throw new Error("The WebGL context is lost.");
    gl.shaderSource(shader, type === gl.VERTEX_SHADER ? VERTEX_SHADER : FRAGMENT_SHADER);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`Shaders: ${gl.getProgramInfoLog(program)}`);
  return program;
}

export class TextRenderer {
  /** @type {WebGLTexture[]} */
  #textures = [];
  #gl;
  #program;
  #buffer;
  #vertexArray;

  /**
   * Loads an atlas that has the `json` format.
   * @param {WebGL2RenderingContext} gl
   * @param {Manifest} manifest
   * @param {(name: string) => Promise<Blob>} read Returns one of the atlas's files.
   * @param {typeof readDescriptors} [describe] Gets the descriptors in another way than from the `json` files.
   */
  static async load(gl, manifest, read, describe = readDescriptors) {
    const { params, pages, files } = manifest;
    const [{ width, height }] = pages;
    const limit = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    if (gl.isContextLost()) throw new Error("The WebGL context is lost.");
    if (Math.max(width, height) > limit)
      throw new Error(`A page is ${width} × ${height}, and this GPU takes at most ${limit} a side.`);

    const stringsName = files.find(({ name }) => name.endsWith(".strings.json"))?.name;
    const suffixes = Array.from({ length: 1 + (params.mipmaps ?? 0) }, (_, n) => (n ? `.mip${n}.png` : ".png"));
    const [faces, shaped, images] = await Promise.all([
      describe(manifest, read),
      stringsName && read(stringsName).then(async (file) => JSON.parse(await file.text())),
      Promise.all(pages.map(({ file }) => Promise.all(suffixes.map((end) => read(file.replace(/\.png$/, end)))))),
    ]);
    const header = new Uint8Array(await images[0][0].slice(0, PNG_COLOR_TYPE_AT + 1).arrayBuffer());
    const renderer = new TextRenderer(gl, faces, shaped?.strings ?? {}, params, header[PNG_COLOR_TYPE_AT] === 0);
    try {
      for (const levels of images) await renderer.#addPage(levels);
    } catch (error) {
      renderer.dispose();
      throw error;
    }
    return renderer;
  }

  /**
   * @private
   * @param {WebGL2RenderingContext} gl @param {Descriptor[][]} descriptors
   * @param {Record<string, {lines: Line[]}>} strings @param {Manifest["params"]} params @param {boolean} isGray
   */
  constructor(gl, descriptors, strings, params, isGray) {
    this.faces = descriptors.map(readFace).sort((a, b) => a.size - b.size);
    this.strings = new Map(Object.entries(strings));
    const { type, distanceRange } = this.faces[0];
    const bitmapInk = params.outline?.mode === "channel" ? "twoMasks" : isGray ? "gray" : (params.alpha ?? "straight");
    this.ink = /** @type {keyof typeof INK} */ (distanceRange ? type : bitmapInk);
    /** @type {NonNullable<DrawOptions["filter"]>} */
    this.defaultFilter = params.mipmaps && !distanceRange ? "trilinear" : type === "hardmask" ? "point" : "bilinear";
    this.#gl = gl;
    this.#program = createProgram(gl);
    gl.bindVertexArray((this.#vertexArray = gl.createVertexArray()));
    gl.bindBuffer(gl.ARRAY_BUFFER, (this.#buffer = gl.createBuffer()));
    gl.vertexAttribPointer(0, 4, gl.FLOAT, false, FLOATS_PER_VERTEX * 4, 0);
    gl.vertexAttribPointer(1, 1, gl.FLOAT, false, FLOATS_PER_VERTEX * 4, 16);
    gl.enableVertexAttribArray(0);
    gl.enableVertexAttribArray(1);
    gl.bindVertexArray(null);
  }

  /** @param {Blob[]} levels */
  async #addPage(levels) {
    const gl = this.#gl;
    const texture = gl.createTexture();
    this.#textures.push(texture);
    for (const [level, png] of levels.entries()) {
      // Premultiplying would distort a field's distances, and lose the colour of transparent texels.
      const image = await createImageBitmap(png, { premultiplyAlpha: "none", colorSpaceConversion: "none" });
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texImage2D(gl.TEXTURE_2D, level, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, image);
      image.close();
    }
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, levels.length - 1);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    if (gl.getError() === gl.OUT_OF_MEMORY) throw new Error("The GPU has too little memory for the atlas's pages.");
  }

  /** Lays out characters left to right, without shaping. @param {string} text @param {LayoutOptions} [options] */
  layOut(text, options = {}) {
    const layout = new Layout(this.faces, options);
    const { characters, glyphs, pairs } = layout.face;
    for (const line of splitLines(text)) {
      let pen = 0;
      let previous = -1;
      for (const character of line.replaceAll("\u00ad", "")) { // A soft hyphen is drawn only by a line breaker.
        const code = character.codePointAt(0) ?? 0;
        const isMissing = !characters.has(code) && !INVISIBLE.test(character);
        if (isMissing) layout.missing.add(character);
        const glyph = isMissing ? glyphs.get(glyphKey({ index: 0 })) : characters.get(code);
        if (options.kerning ?? true) pen += layout.pixels(pairs.get(pairKey(previous, code)) ?? 0);
        layout.addGlyph(glyph, pen, 0);
        pen += layout.pixels(glyph?.advance ?? 0);
        previous = code;
      }
      layout.endLine(pen);
    }
    return layout;
  }

  /** Lays out a string that was shaped while baking. @param {string} id @param {LayoutOptions} [options] */
  layOutString(id, options = {}) {
    const lines = this.strings.get(id)?.lines;
    if (!lines) throw new Error(`The atlas has no string "${id}".`);
    const layout = new Layout(this.faces, options);
    const { glyphs, down } = layout.face;
    layout.rightToLeft = lines[0]?.direction === "rtl";
    const widest = lines.reduce((maxWidth, line) => Math.max(maxWidth, layout.pixels(line.width)), 0);
    for (const line of lines) {
      const left = line.direction === "rtl" ? widest - layout.pixels(line.width) : 0;
      for (const placed of line.glyphs)
        layout.addGlyph(glyphs.get(glyphKey(placed)), left + layout.pixels(placed.x), layout.pixels(down * placed.y));
      layout.endLine(widest);
    }
    return layout;
  }

  /**
   * Draws into the current viewport. Leaves premultiplied blending on, and depth testing and culling off.
   * @param {Layout} layout @param {DrawOptions} [options]
   */
  draw(layout, options = {}) {
    const { color = [1, 1, 1, 1], outlineColor = [0, 0, 0, 1], glowColor = color, twoPass = true } = options;
    const { filter = this.defaultFilter, mipBias = -0.65 } = options;
    const gl = this.#gl;
    if (gl.isContextLost()) return; // A frame can come between the loss and its event.
    gl.useProgram(this.#program);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.disable(gl.DEPTH_TEST);
    gl.disable(gl.CULL_FACE);
    gl.activeTexture(gl.TEXTURE0);
    gl.bindVertexArray(this.#vertexArray);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffer);
    const vertices = layout.outlineLayer.vertices.concat(layout.vertices);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(vertices), gl.STREAM_DRAW);
    gl.uniform1i(this.#uniform("ink"), INK[this.ink]);
    gl.uniform1f(this.#uniform("mipBias"), filter === "trilinear" ? mipBias : 0);
    if (layout.range > 0 && options.shadow) {
      const { x = 0, y = 0, shadow: [right, down], shadowBlur, shadowColor = [0, 0, 0, 1] } = options;
      this.#setGeometry(layout, { ...options, x: x + right, y: y + down, glow: shadowBlur });
      this.#drawPass(layout, filter, { shadowColor });
    }
    this.#setGeometry(layout, options);
    const hasUnderlay = this.ink === "twoMasks" || (layout.range > 0 && (options.outline || options.glow));
    if (hasUnderlay && twoPass) {
      this.#drawPass(layout, filter, { outlineColor, glowColor });
      this.#drawPass(layout, filter, { fillColor: color });
    } else this.#drawPass(layout, filter, { fillColor: color, outlineColor, glowColor });
    gl.bindVertexArray(null);
  }

  /** @param {string} name */
  #uniform(name) {
    return this.#gl.getUniformLocation(this.#program, name);
  }

  /** @param {Layout} layout @param {DrawOptions} options */
  #setGeometry(layout, { x = 0, y = 0, transform = [1, 0, 0, 1, 0, 0], outline = 0, glow = 0 }) {
    const { snap, range, reach, edge } = layout;
    const gl = this.#gl;
    const [a, b, c, d, e, f] = transform;
    const [left, top] = [a * x + c * y + e, b * x + d * y + f].map((at) => (snap ? Math.round(at) : at));
    const [, , width, height] = gl.getParameter(gl.VIEWPORT);
    const [u, v] = [2 / width, -2 / height];
    const toClip = [a * u, b * v, 0, c * u, d * v, 0, left * u - 1, top * v + 1, 1];
    gl.uniformMatrix3fv(this.#uniform("toClip"), false, toClip);
    if (!range) return;
    const screenRange = Math.max(0.5 / Math.min(edge, 1 - edge), range * Math.sqrt(Math.abs(a * d - b * c)));
    // An outline's soft edge, half a pixel wide, must end within the range, or each glyph's whole quad shows.
    const rim = Math.min(Math.min(outline, reach) / range, edge - 0.5 / screenRange);
    gl.uniform1f(this.#uniform("edge"), edge);
    gl.uniform1f(this.#uniform("screenRange"), screenRange);
    gl.uniform1f(this.#uniform("outline"), rim);
    gl.uniform1f(this.#uniform("glow"), Math.min(glow / range, reach / range - rim));
  }

  /** @param {Layout} layout @param {DrawOptions["filter"]} filter @param {Record<string, Color>} colors */
  #drawPass(layout, filter, colors) {
    const gl = this.#gl;
    for (const [name, [r, g, b, a]] of Object.entries({ ...NO_COLORS, ...colors }))
      gl.uniform4f(this.#uniform(name), r * a, g * a, b * a, a);
    const enlarging = filter === "point" ? gl.NEAREST : gl.LINEAR;
    const shrinking = filter === "trilinear" ? gl.LINEAR_MIPMAP_LINEAR : enlarging;
    let first = 0;
    for (const { page, count } of layout.outlineLayer.runs.concat(layout.runs)) {
      gl.bindTexture(gl.TEXTURE_2D, this.#textures[page]);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, enlarging);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, shrinking);
      gl.drawArrays(gl.TRIANGLES, first, count);
      first += count;
    }
  }

  /** Frees all that it holds on the GPU. */
  dispose() {
    const gl = this.#gl;
    for (const texture of this.#textures.splice(0)) gl.deleteTexture(texture);
    gl.deleteBuffer(this.#buffer);
    gl.deleteVertexArray(this.#vertexArray);
    gl.deleteProgram(this.#program);
  }
}
