// Loads Plotly once, while the first figure is still being computed.
function (library) {
  window.embedlabPlotly ??= new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: library, onload, onerror }));
  });
}
