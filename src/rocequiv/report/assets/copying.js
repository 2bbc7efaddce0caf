// Buttons that copy the text of the element that their data-copy names.

for (const button of document.querySelectorAll("[data-copy]")) {
  const source = byId(button.dataset.copy);
  const status = element("span", { class: "on-screen", role: "status" });
  button.hidden = false;
  button.after(status);
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(source.innerText);
      fill(status, " Copied.");
    } catch {
      getSelection().selectAllChildren(source);
      fill(status, " The browser did not allow it. The text is selected, so that you can copy it.");
    }
  });
}
