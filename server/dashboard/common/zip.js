// Writes an uncompressed zip file (PKWARE APPNOTE 6.3). Browsers have no API for it, and the page loads no library.

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});
const VERSION = 20, UTF8_FLAG = 1 << 11, DATE_1980_01_01 = 0x21;

/** @param {Uint8Array} bytes */
const computeCrc32 = (bytes) => ~bytes.reduce((crc, byte) => CRC_TABLE[(crc ^ byte) & 0xff] ^ (crc >>> 8), -1);

/** @param {...number} values */
const packUint16 = (...values) => values.flatMap((value) => [value & 0xff, (value >>> 8) & 0xff]);
/** @param {...number} values */
const packUint32 = (...values) => values.flatMap((value) => packUint16(value, value >>> 16));

/** @param {[path: string, content: Blob][]} files */
export async function createZip(files) {
  const parts = [], directory = [];
  let offset = 0;
  for (const [path, content] of files) {
    const name = new TextEncoder().encode(path), crc = computeCrc32(new Uint8Array(await content.arrayBuffer()));
    const fields = [...packUint16(VERSION, UTF8_FLAG, 0, 0, DATE_1980_01_01),
      ...packUint32(crc, content.size, content.size), ...packUint16(name.length, 0)];
    const header = Uint8Array.of(...packUint32(0x04034b50), ...fields, ...name);
    parts.push(header, content);
    directory.push(Uint8Array.of(...packUint32(0x02014b50), ...packUint16(VERSION), ...fields, ...packUint16(0, 0, 0),
      ...packUint32(0, offset), ...name));
    offset += header.length + content.size;
  }
  const end = Uint8Array.of(...packUint32(0x06054b50), ...packUint16(0, 0, files.length, files.length),
    ...packUint32(new Blob(directory).size, offset), ...packUint16(0));
  return new Blob([...parts, ...directory, end], { type: "application/zip" });
}
