/// Declares a closed enum whose variants are `snake_case` on the wire, unless a variant gives
/// its own name with `= "name"`. `Display` and `FromStr` use the same names.
macro_rules! wire_enum {
    ($(#[doc = $about:literal])* $(#[derive($more:ident)])? $name:ident { $($(#[$variant_meta:meta])* $variant:ident $(= $wire:literal)?),+ $(,)? }) => {
        $(#[doc = $about])*
        $(#[derive($more)])?
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
        #[cfg_attr(feature = "openapi", derive(strum::EnumMessage))]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        pub enum $name {
            $($(#[$variant_meta])* $(#[serde(rename = $wire)] #[strum(serialize = $wire)])? $variant),+
        }

        #[cfg(feature = "openapi")]
        impl utoipa::PartialSchema for $name {
            fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
                let variants = <Self as strum::VariantArray>::VARIANTS.iter();
                let variants = variants.map(|it| (it.into(), strum::EnumMessage::get_documentation(it)));
                $crate::macros::enum_schema(concat!($($about),*), &variants.collect::<Vec<_>>())
            }
        }

        #[cfg(feature = "openapi")]
        impl utoipa::ToSchema for $name {}
    };
}

/// From each variant's name on the wire and its doc comment. utoipa's derive would drop the
/// comments, and does not see a name that a macro passes on.
#[cfg(feature = "openapi")]
pub(crate) fn enum_schema(
    about: &str,
    variants: &[(&str, Option<&str>)],
) -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
    use utoipa::openapi::{ObjectBuilder, Type, extensions::Extensions};
    let meanings: Vec<_> = variants.iter().map(|it| it.1.unwrap_or_default().trim()).collect();
    ObjectBuilder::new()
        .schema_type(Type::String)
        .description(Some(about.trim()).filter(|it| !it.is_empty()))
        .enum_values(Some(variants.iter().map(|it| it.0)))
        .extensions(Some(Extensions::from_iter([("x-enum-descriptions", meanings)])))
        .into()
}

/// Declares a struct whose fields are `camelCase` on the wire.
macro_rules! wire_struct {
    ($(#[$meta:meta])* $name:ident { $($fields:tt)* }) => {
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        #[serde(rename_all = "camelCase")]
        $(#[$meta])*
        pub struct $name { $($fields)* }
    };
}
