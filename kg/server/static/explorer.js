// Expand the table of contents on a wide screen, where it is beside the text. On a narrow screen it stays collapsed.
const toc = document.querySelector("details.toc");
if (toc && matchMedia("(min-width: 60rem)").matches) {
  toc.open = true;
  const firstLinkOnPage = toc.querySelector('nav a[href^="#"]');
  if (firstLinkOnPage) toc.scrollTop = firstLinkOnPage.offsetTop - toc.clientHeight / 4;
}
