// Lists what makes the page hard to read: text below WCAG's contrast of 4.5 or below 12 px, sideways scrolling, dead anchors,
// and links that a screen reader cannot tell apart.
(() => {
  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const linear = (channel) => (channel <= 10 ? channel / 3294 : ((channel / 255 + 0.055) / 1.055) ** 2.4);
  const luminance = (colour) => [0.2126, 0.7152, 0.0722].reduce((sum, weight, i) => sum + weight * linear(channels(colour)[i]), 0.05);
  const background = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return channels(colour)[3] === 0 ? background(element.parentElement) : colour;
  };
  const problems = new Set();
  for (const details of document.querySelectorAll("details")) details.open = true;
  for (const element of document.body.querySelectorAll("*")) {
    if (!element.checkVisibility() || ![...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim())) continue;
    const style = getComputedStyle(element);
    const ratio = luminance(style.color) / luminance(background(element));
    if (Math.max(ratio, 1 / ratio) < 4.5) problems.add(`${style.color} on ${background(element)} is too faint`);
    if (parseFloat(style.fontSize) < 12) problems.add(`${style.fontSize} is too small`);
  }
  if (document.documentElement.scrollWidth > innerWidth) problems.add("the page scrolls sideways");
  for (const region of document.querySelectorAll(".scroll:has(.stacks)" + (innerWidth > 1200 ? ", .scroll:has(.grid)" : ""))) {
    if (region.scrollWidth > region.clientWidth) problems.add(`${region.ariaLabel} is clipped`);
  }
  for (const link of document.querySelectorAll("a[href^='#']")) {
    if (!document.getElementById(link.hash.slice(1))) problems.add(`${link.hash} leads nowhere`);
  }
  const targets = new Map();
  for (const link of document.querySelectorAll("a")) {
    const name = link.textContent.trim();
    if (!name || (targets.get(name) ?? link.href) !== link.href) problems.add(`the link "${name}" does not say where it leads`);
    targets.set(name, link.href);
  }
  return [...problems];
})();
