// slidegen's words and numbers as the lecture has them. Only a lecture that asks for it loads language.js.
export const say = window.slidegenSay ?? ((text) => text);
