import { call } from './api.js';
import { el } from './render.js';

const box = document.querySelector('#search');
const list = document.querySelector('#matches');
let open = 0;

box.addEventListener('input', async () => {
  const text = box.value;
  open += 1;
  list.ariaBusy = 'true';
  const cards = text ? await call('GET', `search?q=${encodeURIComponent(text)}`) : [];
  if (text === box.value) list.replaceChildren(...cards.map((c) => el('li', 'match', c.title)));
  list.ariaBusy = String(--open > 0);
});
