export const staff = [
  { id: 'amara', name: 'Amara Obi', rate: 1300, contract: 40 },
  { id: 'jonas', name: 'Jonas Berg', rate: 1250, contract: 32 },
  { id: 'wen', name: 'Wen Li', rate: 1200, contract: 6 },
]

export const shifts = [
  { id: 's1', day: '2025-03-03', start: '08:00', end: '16:00', role: 'Kitchen', staffId: 'jonas' },
  { id: 's2', day: '2025-03-04', start: '17:00', end: '23:00', role: 'Bar', staffId: null },
  { id: 's3', day: '2025-03-05', start: '09:00', end: '14:00', role: 'Floor', staffId: 'amara' },
  { id: 's4', day: '2025-03-11', start: '07:00', end: '11:00', role: 'Deliveries', staffId: 'wen' },
  { id: 's5', day: '2025-03-19', start: '10:00', end: '15:00', role: 'Stocktake', staffId: 'jonas' },
]
