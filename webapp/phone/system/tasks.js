// The task stack. Each open app has one task, whose one activity keeps the app's history of locations.

import { installed } from "./apps.js";
import { pathOf } from "./declaration.js";
import { activeTask, state } from "./store.js";

export const isKeyboardVisible = () => Boolean(state.os.services.keyboard?.visible);

export function setKeyboardVisible(visible) {
  state.os.services.keyboard = { visible };
}

export function foregroundActivity() {
  return activeTask()?.stack[0] ?? null;
}

export function openApp(appId, location) {
  const { declaration, fault } = installed(appId);
  if (location && !fault) declaration.locate(location);
  const task = state.os.tasks.find(({ rootAppId }) => rootAppId === appId) ?? {
    taskId: `task-${appId}`,
    rootAppId: appId,
    stack: [{ activityId: `${appId}-main`, appId, history: [declaration.home] }],
  };
  state.os.tasks = [...state.os.tasks.filter((other) => other !== task), task];
  bringToFront(task.taskId);
  if (location && location !== task.stack[0].history.at(-1)) navigate(location, "push");
}

export function closeTask(taskId) {
  const task = state.os.tasks.find((candidate) => candidate.taskId === taskId);
  if (!task) return;
  state.os.tasks = state.os.tasks.filter((other) => other !== task);
  state.apps[task.rootAppId]._temp = {};
  if (state.os.activeTaskId === taskId) {
    state.os.activeTaskId = null;
    setKeyboardVisible(false);
  }
  if (state.os.tasks.length === 0) state.os.isRecentsVisible = false;
}

export function closeApp(appId) {
  closeTask(state.os.tasks.find(({ rootAppId }) => rootAppId === appId)?.taskId);
}

export function goHome() {
  bringToFront(null);
}

export function showRecents() {
  state.os.isRecentsVisible = true;
  setKeyboardVisible(false);
}

/** The Back key: closes the recent apps or the keyboard first, then steps back through the app. */
export function pressBack() {
  if (state.os.isRecentsVisible) state.os.isRecentsVisible = false;
  else if (isKeyboardVisible()) setKeyboardVisible(false);
  else if (foregroundActivity()) goBack();
}

/** Replacing with a location that is already in the history returns to it, so Back never loops. */
export function navigate(location, mode) {
  const { history } = foregroundActivity();
  const kept = mode === "replace" ? history.slice(0, history.indexOf(location)) : history;
  setHistory([...kept, location]);
}

export function goBack(steps = 1) {
  const { history } = foregroundActivity();
  if (history.length === 1) goHome();
  else setHistory(history.slice(0, Math.max(1, history.length - steps)));
}

function bringToFront(taskId) {
  Object.assign(state.os, { activeTaskId: taskId, isRecentsVisible: false });
  setKeyboardVisible(false);
}

/** A page's drafts last as long as the page is in the history. */
function setHistory(history) {
  const activity = foregroundActivity();
  const data = state.apps[activity.appId];
  const open = new Set(history.map(pathOf));
  activity.history = history;
  data._temp = Object.fromEntries(Object.entries(data._temp ?? {}).filter(([path]) => open.has(path)));
  setKeyboardVisible(false);
}
