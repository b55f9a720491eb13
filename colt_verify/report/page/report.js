const filters = document.getElementById("filters");
const { words, verdict, topic, proofs } = filters.elements;

function applyFilters() {
  const wanted = words.value.toLowerCase().split(/\s+/);
  for (const section of document.querySelectorAll("section")) {
    for (const article of section.querySelectorAll("article")) {
      const text = article.textContent.toLowerCase();
      article.hidden = !(
        (!topic.value || topic.value === section.id) &&
        (!verdict.value || article.classList.contains(verdict.value)) &&
        wanted.every((word) => text.includes(word))
      );
    }
    section.hidden = !section.querySelector("article:not([hidden])");
  }
  document.getElementById("nothing").hidden = !!document.querySelector("section:not([hidden])");
}

filters.hidden = false;
filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());
proofs.addEventListener("input", () => {
  for (const details of document.querySelectorAll("details")) details.open = proofs.checked;
});
// A link to a claim that the filters hide clears them.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link && document.querySelector(link.hash).closest("[hidden]")) {
    words.value = verdict.value = topic.value = "";
    applyFilters();
  }
});
