// The sound and the buzz for the guest's turn. A browser allows them only after a first tap or key.

const HERTZ = 660;
const SECONDS = 0.3;

/** @type {AudioContext | null} */
let audio = null;

for (const gesture of ["click", "touchend", "keydown"]) {
  addEventListener(gesture, () => {
    audio ??= new AudioContext();
    void audio.resume();
  });
}

export function ring() {
  if (!audio) return;
  navigator.vibrate?.(150);
  const tone = new OscillatorNode(audio, { frequency: HERTZ });
  const volume = new GainNode(audio, { gain: 0.2 });
  const end = audio.currentTime + SECONDS;
  volume.gain.setValueAtTime(0.2, audio.currentTime).exponentialRampToValueAtTime(0.001, end);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(end);
}
