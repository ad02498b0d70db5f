/** @param {import("../page.js").Page} page */
export async function chatPage(page) {
  page.element.append("");
}
