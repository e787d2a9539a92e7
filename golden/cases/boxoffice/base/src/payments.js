'use strict';

const http = require('http');

class GatewayError extends Error {
  constructor(status, code) {
    super(`Gateway answered ${status}: ${code}`);
    this.name = 'GatewayError';
    this.status = status;
    this.code = code;
  }
}

class PaymentClient {
  constructor(baseUrl) {
    this.baseUrl = baseUrl;
    this.session = null;
  }

  token() {
    this.session ??= this.post('/sessions', {}).then(
      (reply) => reply.token,
      (err) => {
        this.session = null;
        throw err;
      },
    );
    return this.session;
  }

  async charge({ amount, card, description }) {
    const token = await this.token();
    return this.post('/charges', { amount, card, description }, { authorization: `Bearer ${token}` });
  }

  post(path, payload, extra = {}) {
    const body = JSON.stringify(payload);
    const headers = { 'content-type': 'application/json', ...extra };
    return new Promise((resolve, reject) => {
      const req = http.request(this.baseUrl + path, { method: 'POST', headers, agent: false }, (res) => {
        const chunks = [];
        res.on('data', (chunk) => chunks.push(chunk));
        res.on('end', () => {
          const text = Buffer.concat(chunks).toString();
          const reply = /json/.test(res.headers['content-type']) ? JSON.parse(text) : { error: text };
          if (res.statusCode < 300) resolve(reply);
          else reject(new GatewayError(res.statusCode, reply.error));
        });
      });
      req.on('error', reject);
      req.end(body);
    });
  }
}

module.exports = { PaymentClient, GatewayError };
