// Pausing, and repeating a task at intervals.

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resume) => setTimeout(resume, milliseconds));
}

/**
 * Run `task` again and again while the tab is in view. A failure is ignored, since it will run again.
 * @param {() => Promise<unknown>} task
 * @param {() => number} interval
 * @param {AbortSignal} until
 */
export async function repeat(task, interval, until) {
  for (await pause(interval()); !until.aborted; await pause(interval())) {
    if (!document.hidden) await task().catch(() => {});
  }
}
