/** The rest of the WebAssembly module. `scripts/embed.js` writes it. */
export declare const pieces: Record<number, string>;
