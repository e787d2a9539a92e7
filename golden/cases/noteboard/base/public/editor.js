import { write } from './api.js';

const dialog = document.querySelector('dialog');
const form = dialog.querySelector('form');
const note = form.querySelector('output');

export function edit(card, onSaved) {
  form.text.value = card.title;
  note.value = '';
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (!form.text.value.trim()) return dialog.close();
    try {
      Object.assign(card, await write('PATCH', `cards/${card.id}`, { title: form.text.value }));
      dialog.close();
      onSaved();
    } catch (error) {
      note.value = error.message;
    }
  };
  dialog.showModal();
}
