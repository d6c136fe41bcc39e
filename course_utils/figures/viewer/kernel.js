// In Jupyter, the viewer's source of frames is the kernel, reached through anywidget's model.

import { Viewer } from "./viewer.js";

function render({ model, el }) {
  let asker = {}; // replies go to every view of the figure, so each says whose it is
  const source = {
    advice:
      "No answer from the kernel. If a cell is running, wait for it. " +
      "Otherwise choose Kernel ▸ Restart Kernel and Run All Cells to make this figure live again.",
    ask(request, receive) {
      if (receive !== asker.receive) asker = { receive, id: Math.random() };
      model.send({ ...request, id: asker.id });
    },
  };
  let viewer, reporting;
  const follow = () => {
    const setting = model.get("setting");
    if (String(setting) !== String(viewer.shown)) viewer.moveTo(setting);
  };
  const open = () => {
    clearTimeout(reporting);
    viewer?.close();
    viewer = new Viewer(el, model.get("view"), source);
    follow();
  };
  // Tell Python where the controls came to rest. Each message costs JupyterLab a redraw.
  el.addEventListener("settingchange", () => {
    clearTimeout(reporting);
    reporting = setTimeout(() => {
      model.set("setting", viewer.shown);
      model.save_changes();
    }, 250);
  });
  model.on("msg:custom", (message) => {
    if (message.forget) viewer.forget();
    else if (message.id === asker.id) asker.receive(message);
  });
  model.on("change:view", open);
  model.on("change:setting", follow);
  open();
  return () => viewer.close();
}

export default { render };
