// Streamlit adds a history entry for each change of the address. One that names no workspace is only
// passed through, so it is replaced: Back would lead straight forward again, or apply a link twice.
{
  const push = history.pushState.bind(history);
  history.pushState = (...entry) =>
    new URLSearchParams(location.search).has("graph") ? push(...entry) : history.replaceState(...entry);
}
