import "./style/tokens.css";
import "./style/base.css";

import { mount } from "svelte";

import App from "./App.svelte";
import { guard } from "./window/guard.svelte";

guard.install();
mount(App, { target: document.body });
