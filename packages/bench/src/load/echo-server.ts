// Answers each frame with one byte, and stores nothing: the most that Node could do over this connection.
import { createServer } from 'node:net'

createServer({ noDelay: true }, (socket) => {
  let [lengthBytesRead, bodyBytesLeft] = [0, 0]
  socket.on('error', () => socket.destroy())
  socket.on('data', (chunk) => {
    let frames = 0
    for (let at = 0; at < chunk.length;) {
      if (lengthBytesRead < 4) {
        bodyBytesLeft = bodyBytesLeft * 256 + chunk.readUInt8(at++)
        lengthBytesRead++
      } else {
        const taken = Math.min(bodyBytesLeft, chunk.length - at)
        at += taken
        bodyBytesLeft -= taken
      }
      if (lengthBytesRead === 4 && bodyBytesLeft === 0) {
        lengthBytesRead = 0
        frames++
      }
    }
    if (frames > 0) socket.write(Buffer.alloc(frames))
  })
}).listen(Number(process.argv[2]), '127.0.0.1')
