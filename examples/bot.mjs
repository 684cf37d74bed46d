// A bot in another language, from docs/protocol.md alone. Usage: node bot.mjs ws://127.0.0.1:8000/ws STUDY
// It needs Node.js 22, or Node.js 20 with --experimental-websocket.

const [url, study] = process.argv.slice(2);
const socket = new WebSocket(url);
const send = (message) => socket.send(JSON.stringify(message));

socket.onopen = () => send({ type: "hello", protocol: 1, kind: "bot", strategy: "first option" });
socket.onmessage = ({ data }) => {
  const message = JSON.parse(data);
  if (message.type === "welcome" || (message.type === "ended" && message.threads_left)) {
    send({ type: "contract", study });
  } else if (message.type === "state" && message.question && message.choice === null) {
    send({ type: "act", world: message.world, turn: message.turn, action: message.question.options[0] });
  } else if (message.type === "error") {
    console.error(message.message);
  } else if (message.type === "done") {
    console.log(`Earned ${message.money}`);
    socket.close();
  }
};
