// Draws a page with WebGL2. A 2D canvas would premultiply alpha, and so lose the colour of faint texels.

/** The tile size in texels. Every WebGL2 supports it, whereas a page may exceed the maximum texture size. */
const TILE = 2048;

const VERTEX = `#version 300 es
uniform vec4 place; // Left, top, width and height, as fractions of the canvas.
out vec2 uv;
void main() {
  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  vec2 at = place.xy + uv * place.zw;
  gl_Position = vec4(at.x * 2.0 - 1.0, 1.0 - at.y * 2.0, 0.0, 1.0);
}`;

const FRAGMENT = `#version 300 es
precision highp float;
uniform sampler2D page;
uniform int mode;
uniform vec3 squares[2]; // The background's two colours.
in vec2 uv;
out vec4 color;
void main() {
  vec4 texel = texture(page, uv);
  ivec2 square = ivec2(gl_FragCoord.xy) / 10;
  vec3 checks = squares[(square.x + square.y) & 1];
  vec3 ink = mode == 4 ? texel.rgb * texel.a : texel.rgb;
  color = vec4(mode < 4 ? vec3(texel[mode]) : mode == 6 ? ink : ink + checks * (1.0 - texel.a), 1.0);
}`;

/** The shader's modes. */
export const MODES = { red: 0, green: 1, blue: 2, alpha: 3, straight: 4, premultiplied: 5, opaque: 6 };

/** The RGB values of the two kinds of background square. @type {Record<string, number[]>} */
export const BACKGROUNDS = {
  checkered: [0.22, 0.23, 0.26, 0.26, 0.27, 0.3],
  dark: [0, 0, 0, 0, 0, 0],
  light: [1, 1, 1, 1, 1, 1],
};

/** @param {Blob} png */
export const decodePage = (png) => createImageBitmap(png, { premultiplyAlpha: "none", colorSpaceConversion: "none" });

/** @param {WebGL2RenderingContext} gl */
function useProgram(gl) {
  const program = gl.createProgram();
  for (const [type, source] of /** @type {const} */ ([[gl.VERTEX_SHADER, VERTEX], [gl.FRAGMENT_SHADER, FRAGMENT]])) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  return program;
}

export class PagePainter {
  /** @type {{texture: WebGLTexture, x: number, y: number, width: number, height: number}[]} */
  #tiles = [];

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const gl = canvas.getContext("webgl2", { antialias: false, depth: false, preserveDrawingBuffer: true });
    if (!gl) throw new Error("This browser has no WebGL2, which showing the pages needs. Downloads still work.");
    this.gl = gl;
    this.program = useProgram(gl);
    this.reader = gl.createFramebuffer();
  }

  clear() {
    for (const tile of this.#tiles.splice(0)) this.gl.deleteTexture(tile.texture);
  }

  /** @param {ImageBitmap} image */
  load(image) {
    const { gl } = this;
    this.clear();
    for (let y = 0; y < image.height; y += TILE) {
      for (let x = 0; x < image.width; x += TILE) {
        const width = Math.min(TILE, image.width - x), height = Math.min(TILE, image.height - y);
        const texture = gl.createTexture();
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.pixelStorei(gl.UNPACK_SKIP_PIXELS, x);
        gl.pixelStorei(gl.UNPACK_SKIP_ROWS, y);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, image);
        gl.generateMipmap(gl.TEXTURE_2D);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
        for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
          gl.texParameteri(gl.TEXTURE_2D, axis, gl.CLAMP_TO_EDGE);
        this.#tiles.push({ texture, x, y, width, height });
      }
    }
  }

  /** The page's corner and a texel's side are in the canvas's own pixels.
   * @param {number} left @param {number} top @param {number} scale @param {number} mode
   * @param {string} background One of BACKGROUNDS. */
  draw(left, top, scale, mode, background) {
    const { gl } = this, { width, height } = gl.canvas;
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.uniform1i(gl.getUniformLocation(this.program, "mode"), mode);
    gl.uniform3fv(gl.getUniformLocation(this.program, "squares"), BACKGROUNDS[background]);
    for (const tile of this.#tiles) {
      gl.bindTexture(gl.TEXTURE_2D, tile.texture);
      gl.uniform4f(gl.getUniformLocation(this.program, "place"), (left + tile.x * scale) / width,
        (top + tile.y * scale) / height, (tile.width * scale) / width, (tile.height * scale) / height);
      gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    }
  }

  /** The RGBA values, or undefined outside the page. @param {number} x @param {number} y */
  texel(x, y) {
    const { gl } = this;
    const tile = this.#tiles.find((it) => x >= it.x && x < it.x + it.width && y >= it.y && y < it.y + it.height);
    if (!tile) return undefined;
    const texel = new Uint8Array(4);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.reader);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, tile.texture, 0);
    gl.readPixels(x - tile.x, y - tile.y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, texel);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, null, 0);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    return texel;
  }
}
