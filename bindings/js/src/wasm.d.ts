/** The WebAssembly module, with a character for each byte. `npm run build` writes it. */
export declare const code: string;
