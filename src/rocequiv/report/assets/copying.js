// Buttons that copy the text of the element that their data-copy names.

for (const button of document.querySelectorAll("[data-copy]")) {
  const [source, status] = [byId(button.dataset.copy), element("span", { role: "status" })];
  button.hidden = false;
  button.after(status);
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(source.innerText);
      fill(status, " Copied.");
    } catch {
      getSelection().selectAllChildren(source);
      fill(status, " The browser refused; the text is selected for you to copy.");
    }
  });
}
