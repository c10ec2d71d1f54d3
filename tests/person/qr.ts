import jsQR from "jsqr";

/** What a camera reads in the half blocks that a terminal shows in white on black. */
export function scan(printed: string): string | undefined {
  const lines = printed.match(/█[█▀▄ ]*█|▀{20,}/g) ?? [];
  const rows = lines.flatMap((line) => ["█▀", "█▄"].map((lit) => [...line].map((block) => lit.includes(block))));
  const scale = 4;
  const [width, height] = [rows[0].length * scale, rows.length * scale];
  const pixels = Uint8ClampedArray.from({ length: width * height * 4 }, (_, index) => {
    const [x, y] = [(index >> 2) % width, Math.floor((index >> 2) / width)];
    return rows[Math.floor(y / scale)][Math.floor(x / scale)] ? 255 : 0;
  });
  return jsQR(pixels, width, height, { inversionAttempts: "dontInvert" })?.data;
}
