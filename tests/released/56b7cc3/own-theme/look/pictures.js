// Only with a picture: as it shrinks, it keeps the shape that the README gave it.
addEventListener("DOMContentLoaded", () => {
  for (const image of document.querySelectorAll("img")) {
    const [width, height] = ["width", "height"].map((name) => Number(image.getAttribute(name)));
    if (width && height) image.style.aspectRatio ||= `${width} / ${height}`;
  }
});
