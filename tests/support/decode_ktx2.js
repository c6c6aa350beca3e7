// Has WebGL2 decode compressed KTX2 files. Standard input is a JSON list of them in base 64. Prints for each a list
// of its levels, as 32-bit floats in base 64, top row first.
import { readFileSync } from "node:fs";
import { read } from "ktx-parse";
import { launchChromium } from "./chromium.js";

/** Runs in the page. */
function decode(textures) {
  const gl = new globalThis.OffscreenCanvas(1, 1).getContext("webgl2");
  const formats = {
    139: gl.getExtension("EXT_texture_compression_rgtc").COMPRESSED_RED_RGTC1_EXT,
    153: gl.getExtension("WEBGL_compressed_texture_etc").COMPRESSED_R11_EAC,
  };
  gl.getExtension("EXT_color_buffer_float");
  const program = gl.createProgram();
  for (const [kind, source] of [
    [gl.VERTEX_SHADER, "void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }"],
    [gl.FRAGMENT_SHADER, `uniform highp sampler2D page; uniform int level; out highp vec4 texel;
      void main() { texel = texelFetch(page, ivec2(gl_FragCoord.xy), level); }`],
  ]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, `#version 300 es\n${source}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.bindRenderbuffer(gl.RENDERBUFFER, gl.createRenderbuffer());
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER,
    gl.getParameter(gl.RENDERBUFFER_BINDING));

  function readLevel(level, width, height) {
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA32F, width, height);
    gl.viewport(0, 0, width, height);
    gl.uniform1i(gl.getUniformLocation(program, "level"), level);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    const texels = new Float32Array(4 * width * height);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.FLOAT, texels);
    const error = gl.getError();
    if (error) throw new Error(`WebGL error ${error}`);
    const bytes = new Uint8Array(texels.filter((_, i) => i % 4 === 0).buffer);
    return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  }

  return textures.map(({ vkFormat, width, height, levels }) => {
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, levels.length - 1);
    levels.forEach((data, level) => {
      const blocks = Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0));
      gl.compressedTexImage2D(gl.TEXTURE_2D, level, formats[vkFormat], width >> level, height >> level, 0, blocks);
    });
    return levels.map((_, level) => readLevel(level, width >> level, height >> level));
  });
}

const textures = JSON.parse(readFileSync(0, "utf8")).map((file) => {
  const { vkFormat, pixelWidth, pixelHeight, levels } = read(new Uint8Array(Buffer.from(file, "base64")));
  const encoded = levels.map((level) => Buffer.from(level.levelData).toString("base64"));
  return { vkFormat, width: pixelWidth, height: pixelHeight, levels: encoded };
});
const browser = await launchChromium();
try {
  console.log(JSON.stringify(await (await browser.newPage()).evaluate(decode, textures)));
} finally {
  await browser.close();
}
