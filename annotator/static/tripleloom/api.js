// Swagger UI, started from a file because the security policy allows no inline script.
const node = document.getElementById("reference");

SwaggerUIBundle({
  domNode: node,
  url: node.dataset.schema,
  validatorUrl: null, // its default sends the schema's address to swagger.io
  defaultModelsExpandDepth: -1,
  // Without a token, "Try it out" acts as whoever is signed in.
  requestInterceptor: (request) => ({ ...request, headers: { ...request.headers, "X-CSRFToken": node.dataset.csrf } }),
});

// Swagger UI gives the box for a request's body no label.
new MutationObserver(() => {
  for (const box of node.querySelectorAll("textarea:not([aria-label])")) box.ariaLabel = "Request body";
}).observe(node, { childList: true, subtree: true });

const dark = matchMedia("(prefers-color-scheme: dark)");
const follow = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.addEventListener("change", follow);
follow();
