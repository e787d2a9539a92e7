'use strict';

const fs = require('fs/promises');

function cell(value) {
  const text = String(value);
  return /[",\r\n]/.test(text) ? `"${text.replace(/"/g, '""')}"` : text;
}

function toCsv(orders) {
  const rows = orders.map((order) => [order.id, order.show, (order.total / 100).toFixed(2)]);
  return [['order', 'show', 'total'], ...rows].map((row) => row.map(cell).join(',') + '\r\n').join('');
}

async function exportTakings(orders, file) {
  await fs.writeFile(file, toCsv(orders));
}

module.exports = { toCsv, exportTakings };
