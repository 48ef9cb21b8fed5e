// Files that the bundler takes in as text.

declare module "*.R" {
  const text: string;
  export default text;
}

declare module "*.css" {
  const text: string;
  export default text;
}
