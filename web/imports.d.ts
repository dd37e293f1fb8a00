// The types of what Vite lets the page import besides modules.
/// <reference types="vite/client" />

declare module '*?script' {
  const text: string;
  export default text;
}

declare module 'virtual:typing-worker' {
  const url: string;
  export default url;
}
