// The page goes by these too. SVG is no image here, as it can hold scripts.

export function imageType(name: string): string | undefined {
  const ending = /\.(png|jpe?g|gif|webp)$/i.exec(name)?.[1]?.toLowerCase();
  return ending && `image/${ending === "jpg" ? "jpeg" : ending}`;
}

export const isPreviewedDiff = (name: string, bytes: number): boolean =>
  /\.(diff|patch)$/i.test(name) && bytes <= 500_000;
