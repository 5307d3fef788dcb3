// __SIM__, __OS__ and __SIM_TIME__: the state, the task stack and the clock, as a driver sees them.

import { clockConfig, now, setRealTime, setSimulatedTime } from "../system/clock.js";
import { activeTask, change, patchState, resetState, snapshot, state } from "../system/store.js";
import * as tasks from "../system/tasks.js";

const SAVED_STATE = "taskkit.phone.state.v1";

const drawn =
  (edit) =>
  (...values) =>
    change(() => edit(...values));

/** The state that `setState` carried over a reload, if it did. Any other reload starts afresh. */
export function takeSavedState() {
  const saved = sessionStorage.getItem(SAVED_STATE);
  sessionStorage.removeItem(SAVED_STATE);
  return JSON.parse(saved);
}

export const sim = {
  getState: snapshot,
  setState(patch, options) {
    change(() => patchState(patch, options?.deep ?? true));
    if (!options?.reload) return;
    sessionStorage.setItem(SAVED_STATE, JSON.stringify(snapshot()));
    location.reload();
  },
  resetState: async () => change(resetState),
  async reset() {
    change(resetState);
    location.reload();
  },
  // Every app's data is loaded before the globals are defined.
  waitForData: async () => {},
};

export const os = {
  openApp: drawn(tasks.openApp),
  launchApp: drawn((appId) => tasks.openApp(appId)),
  closeApp: drawn(tasks.closeApp),
  closeTask: drawn(tasks.closeTask),
  goHome: drawn(tasks.goHome),
  showRecents: drawn(tasks.showRecents),
  handleBack: drawn(tasks.pressBack),
  getAppRoute() {
    const activity = tasks.foregroundActivity();
    return activity && { app: activity.appId, path: activity.history.at(-1) };
  },
  getState: () => ({
    tasks: structuredClone(state.os.tasks),
    activeTaskId: state.os.activeTaskId,
    activeAppId: activeTask()?.rootAppId ?? null,
    isLauncherVisible: activeTask() === null,
    isRecentsVisible: state.os.isRecentsVisible,
  }),
  keyboard: {
    show: drawn(() => tasks.setKeyboardVisible(true)),
    hide: drawn(() => tasks.setKeyboardVisible(false)),
    isVisible: tasks.isKeyboardVisible,
  },
};

export const time = {
  now,
  getConfig: clockConfig,
  setSimulatedTime: drawn(setSimulatedTime),
  setRealTime: drawn(setRealTime),
};
