//! The macro that turns the property table into types.

macro_rules! longhands {
    (@inherited inherited) => { true };
    (@inherited reset) => { false };
    (
        single { $($(#[$doc:meta])* $id:ident $name:literal $field:ident: $type:ty = $initial:expr, $parse:expr, $inherit:ident, $effect:ident;)+ }
        sides { $($(#[$sdoc:meta])* [$t:ident $tn:literal, $r:ident $rn:literal, $b:ident $bn:literal, $l:ident $ln:literal]
            $sfield:ident: $stype:ty = $sinitial:expr, $sparse:expr, $seffect:ident;)+ }
    ) => {
        /// The computed values of one element or pseudo-element.
        #[derive(Clone, Debug, PartialEq)]
        pub struct ComputedStyle {
            $(#[doc = concat!("`", $name, "`.")] $(#[$doc])* pub $field: $type,)+
            $(#[doc = concat!("`", $tn, "` and its siblings.")] $(#[$sdoc])* pub $sfield: Sides<$stype>,)+
            /// The size at which text is set. It has no percentages.
            pub font_size: Length,
            /// The variation that says how wide its text is, in percent.
            pub text_scale: Option<crate::Parameter>,
            /// `display` before blockification, which decides the static position.
            pub original_display: Display,
            /// Whether the top and bottom margins are the browser's own, which quirks mode drops in some places.
            pub quirky_margins: (bool, bool),
            /// Whether the page set a background or border, which takes a control's native look away.
            pub author_decorated: bool,
            /// The declarations, inherited ones too, that bear on it and are not modelled.
            pub unsupported: Vec<Unsupported>,
        }

        /// A modelled longhand property.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Longhand { $($id,)+ $($t, $r, $b, $l,)+ }

        impl Longhand {
            /// All of them, in the order in which they are computed.
            pub const ALL: &[Self] = &[$(Self::$id,)+ $(Self::$t, Self::$r, Self::$b, Self::$l,)+];

            /// Its name in CSS.
            pub fn name(self) -> &'static str {
                match self { $(Self::$id => $name,)+ $(Self::$t => $tn, Self::$r => $rn, Self::$b => $bn, Self::$l => $ln,)+ }
            }

            /// Whether children inherit it.
            pub fn is_inherited(self) -> bool {
                match self { $(Self::$id => longhands!(@inherited $inherit),)+ _ => false }
            }

            /// Whether it can move a box.
            pub(crate) fn effect(self) -> Effect {
                match self { $(Self::$id => Effect::$effect,)+ $(Self::$t | Self::$r | Self::$b | Self::$l => Effect::$seffect,)+ }
            }
        }

        /// A longhand with its computed value.
        #[derive(Clone, Debug)]
        pub(crate) enum Value { $($id($type),)+ $($t($stype), $r($stype), $b($stype), $l($stype),)+ }

        impl Value {
            pub fn longhand(&self) -> Longhand {
                match self {
                    $(Self::$id(_) => Longhand::$id,)+
                    $(Self::$t(_) => Longhand::$t, Self::$r(_) => Longhand::$r, Self::$b(_) => Longhand::$b, Self::$l(_) => Longhand::$l,)+
                }
            }
        }

        impl Longhand {
            pub(crate) fn parse(self, input: &mut Parser, cx: &Context) -> Parsed<Value> {
                match self {
                    $(Self::$id => $parse(input, cx).map(Value::$id),)+
                    $(
                        Self::$t => $sparse(input, cx).map(Value::$t),
                        Self::$r => $sparse(input, cx).map(Value::$r),
                        Self::$b => $sparse(input, cx).map(Value::$b),
                        Self::$l => $sparse(input, cx).map(Value::$l),
                    )+
                }
            }

            /// The same property of the opposite side, for left and right.
            pub(crate) fn mirrored(self) -> Self {
                match self { $(Self::$l => Self::$r, Self::$r => Self::$l,)+ other => other }
            }
        }

        impl ComputedStyle {
            pub(crate) fn set(&mut self, value: &Value) {
                match value {
                    $(Value::$id(value) => self.$field.clone_from(value),)+
                    $(
                        Value::$t(value) => self.$sfield.top.clone_from(value),
                        Value::$r(value) => self.$sfield.right.clone_from(value),
                        Value::$b(value) => self.$sfield.bottom.clone_from(value),
                        Value::$l(value) => self.$sfield.left.clone_from(value),
                    )+
                }
            }

            pub(crate) fn initial_values() -> Self {
                Self {
                    $($field: $initial,)+
                    $($sfield: Sides::all($sinitial),)+
                    font_size: SpecifiedFontSize::medium().length,
                    original_display: Display::Inline,
                    text_scale: None,
                    quirky_margins: (false, false),
                    author_decorated: false,
                    unsupported: Vec::new(),
                }
            }

            pub(crate) fn copy_inherited(&mut self, other: &Self) {
                $(if longhands!(@inherited $inherit) {
                    self.$field.clone_from(&other.$field);
                })+
            }

            /// Takes one property's value from another style.
            pub fn copy_from(&mut self, other: &Self, longhand: Longhand) {
                match longhand {
                    $(Longhand::$id => self.$field.clone_from(&other.$field),)+
                    $(
                        Longhand::$t => self.$sfield.top.clone_from(&other.$sfield.top),
                        Longhand::$r => self.$sfield.right.clone_from(&other.$sfield.right),
                        Longhand::$b => self.$sfield.bottom.clone_from(&other.$sfield.bottom),
                        Longhand::$l => self.$sfield.left.clone_from(&other.$sfield.left),
                    )+
                }
            }
        }
    };
}
