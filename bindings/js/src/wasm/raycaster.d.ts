/** The WebAssembly module with only the functions that `Raycaster` needs. `scripts/embed.js` writes it. */
export declare const pieces: Record<number, string>;
