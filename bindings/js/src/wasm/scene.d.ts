/** The rest of the WebAssembly module. `scripts/embed.js` writes it. */
export declare const scenePieces: Record<number, string>;
