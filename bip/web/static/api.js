import { capitalised } from "./dom.js";

const POLL_MS = 250;

export async function api(path, body, method = body ? "POST" : "GET") {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`api/${path}`, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The server does not answer. Is bip serve still running?");
  });
  const data = await response.json();
  if (response.ok) return data;
  throw new Error([data.error, data.hint].filter(Boolean).map((part) => `${capitalised(part)}.`).join(" "));
}

// Gives the job's last state, and shows each one on the way.
export async function runJob(kind, body, show) {
  let job = await api(`jobs/${kind}`, body);
  while (job.status === "waiting" || job.status === "running") {
    show(job);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    job = await api(`jobs/${job.id}`);
  }
  if (job.status === "failed") throw new Error(capitalised(job.error));
  return job;
}

export function busyText(job) {
  if (job.status === "waiting") return "Waiting for the model…";
  return job.progress ? `Working: ${Math.round(100 * job.progress)}%` : "Starting the model…";
}
