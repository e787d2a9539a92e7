const status = document.querySelector('[role=status]');
let tail = Promise.resolve();
let unsaved = 0;

export async function call(method, path, body) {
  const response = await fetch(`/api/${path}`, { method, body: body && JSON.stringify(body) });
  const data = await response.json();
  if (!response.ok) throw new Error(data.error);
  return data;
}

export function write(method, path, body) {
  unsaved += 1;
  status.textContent = 'Saving';
  const result = tail.then(() => call(method, path, body));
  tail = result.catch(() => {});
  return result.finally(() => {
    if (--unsaved === 0) status.textContent = 'Saved';
  });
}
