import { createApp } from './app.js';
import { Store } from './store.js';

const store = new Store(process.env.JOURNAL ?? 'board.log');
createApp(store).listen(Number(process.env.PORT ?? 0), '127.0.0.1', function () {
  console.log(`noteboard is on port ${this.address().port}`);
});
