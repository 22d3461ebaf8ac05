// Tells the server what was picked in a figure.

function reportPick(component, how, values) {
  component.setTriggerValue("picked", { how, values });
}
