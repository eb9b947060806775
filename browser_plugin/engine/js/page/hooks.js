// Runs in the page's own world before its scripts, which may later replace any built-in:
// whatever is needed afterwards is captured here.
const { apply, construct, getOwnPropertyDescriptor, defineProperty } = Reflect;
const { Event, FocusEvent, Proxy, Element, ShadowRoot } = window;
const unbound = (method) => (self, ...args) => apply(method, self, args);
const getter = (type, name) => unbound(getOwnPropertyDescriptor(type.prototype ?? type, name).get);
const listen = unbound(EventTarget.prototype.addEventListener);
const dispatch = unbound(EventTarget.prototype.dispatchEvent);
const isA = unbound(Function.prototype[Symbol.hasInstance]);

function sealed(collection) {
  const prototype = Object.getPrototypeOf(collection);
  for (const name of ["get", "set", "has", "delete"]) collection[name] = prototype[name];
  return collection;
}

// A proxy keeps the native function's name, length and source text.
function wrap(owner, name, around) {
  if (owner?.[name]) owner[name] = new Proxy(owner[name], { __proto__: null, apply: around });
}

function after(owner, name, then) {
  wrap(owner, name, (native, self, args) => {
    const result = apply(native, self, args);
    then(self, args, result);
    return result;
  });
}

// The one node that this world shares with the isolated one. The page never sees it.
const carrier = document.createComment("");
const signal = (type, relatedTarget = null) =>
  dispatch(carrier, new FocusEvent(type, { __proto__: null, relatedTarget }));
dispatch(window, new FocusEvent(CHANNEL, { relatedTarget: carrier }));
