/** The WebAssembly module with only the functions that `Raycaster` needs. `scripts/embed.js` writes it. */
export declare const raycasterPieces: Record<number, string>;
/** The length of those together. */
export declare const byteCount: number;
