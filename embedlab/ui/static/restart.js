// Reloads the page when it hears from a server that has started since, or that asks for the access code.
// The address stays, and with it the work that it names. A tab that has lost its server keeps asking after it.

function reloadAfterRestart(header, start) {
  const { fetch } = window;
  window.fetch = async (...request) => {
    const response = await fetch(...request);
    const sender = response.headers.get(header);
    if (!sender || (sender === start && response.status !== 401)) return response;
    location.reload();
    return new Promise(() => {}); // Or the old page would connect meanwhile, and send its stale widgets.
  };
}
